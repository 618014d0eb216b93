//! Waiting for a model to load.

use std::time::Duration;

use playcall_core::decision::Rules;

use crate::host::RealTime;

pub(crate) const LOOK_EVERY: Duration = Duration::from_millis(2);

/// Spends part of a deadline on it. Returns the rules that hold an ask to the rest, and the time
/// spent.
pub(crate) fn wait_for_model(
    real_time: &(dyn RealTime + 'static),
    deadline: Duration,
    mut is_starting: impl FnMut() -> bool,
) -> (Rules, Duration) {
    if !is_starting() {
        return (Rules::new(), Duration::ZERO);
    }
    let waited = real_time.block_while(LOOK_EVERY, deadline, is_starting);
    // With no time left the model is still loading, and the ask says so at once.
    (Rules::new().deadline(deadline.checked_sub(waited).unwrap_or(deadline)), waited)
}
