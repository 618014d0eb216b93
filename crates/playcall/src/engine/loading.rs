//! Waiting for a model to load.

use std::thread;
use std::time::{Duration, Instant};

use playcall_core::decision::Rules;

pub(crate) fn wait_while(mut is_starting: impl FnMut() -> bool, at_most: Duration) {
    let started = Instant::now();
    while is_starting() && started.elapsed() < at_most {
        thread::sleep(Duration::from_millis(2));
    }
}

/// Spends part of a deadline on it. Returns the rules that hold an ask to the rest, and the time
/// spent.
pub(crate) fn wait_for_model(
    deadline: Duration,
    mut is_starting: impl FnMut() -> bool,
) -> (Rules, Duration) {
    if !is_starting() {
        return (Rules::new(), Duration::ZERO);
    }
    let started = Instant::now();
    wait_while(is_starting, deadline);
    let waited = started.elapsed();
    // With no time left the model is still loading, and the ask says so at once.
    (Rules::new().deadline(deadline.checked_sub(waited).unwrap_or(deadline)), waited)
}
