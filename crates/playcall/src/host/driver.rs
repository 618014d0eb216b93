//! The seam between the engine and its host. Through these two traits alone does the engine learn
//! the time, have its worker run, or wait.

use std::pin::Pin;
use std::task::Waker;
use std::time::Duration;

/// Runs the worker's parts, and keeps the engine's clock. Dropping it stops them, once they have
/// stored everything.
pub(crate) trait Driver: Send + Sync {
    /// The time since the engine started.
    fn now(&self) -> Duration;

    /// Whether that time passes by itself.
    fn keeps_real_time(&self) -> bool {
        true
    }

    /// The game has left the worker a message, and is not waiting for it.
    fn posted(&self) {}

    /// A scope has ticked, `passed` after it last did.
    fn tick(&self, scope: &mut ScopeTime, passed: Duration);

    /// Has the worker handle its messages as soon as it can, which with no threads is now.
    fn hurry(&self);

    /// For a call that will wait until `limit` at most: does some of the worker's job on this
    /// thread, or skips the clock ahead. Returns false if there is nothing for it but to wait.
    fn make_progress(&self, scope: &mut ScopeTime, limit: Duration) -> bool;

    /// How soon the worker needs a tick of this scope, if it depends on ticks.
    fn needs_a_tick_in(&self, _scope: &ScopeTime) -> Option<Duration> {
        None
    }
}

/// A scope's place on a clock that only ticks move. With one each, several scopes can tick through
/// the same stretch of time.
#[derive(Default)]
pub(crate) struct ScopeTime {
    pub(super) last_tick: Option<Duration>,
    /// The engine's age at the scope's first tick is at least this.
    pub(crate) earliest_start: Duration,
}

/// How something that a caller waits for stands.
pub(crate) enum Wait {
    Over,
    /// Look again after this long, or when the waker is woken.
    AtMost(Duration),
}

pub(crate) type Alarm = Pin<Box<dyn Future<Output = ()> + Send + Sync>>;

/// Time as a person at the game feels it, and the ways of passing it. It is apart from the
/// [`Driver`], so that a caller can hold it without keeping the engine alive.
pub(crate) trait RealTime: Send + Sync {
    /// From any start.
    fn elapsed(&self) -> Duration;

    /// Why no call may block for the worker here, if none may.
    fn why_cannot_block(&self) -> Option<&'static str>;

    /// Calls `look` until it says that the wait is over, or for `at_most`. Where no call may block,
    /// it looks once. Returns how long it blocked.
    fn block(&self, at_most: Duration, look: &mut dyn FnMut(&Waker) -> Wait) -> Duration;

    /// A future that finishes after so long; `None` where the caller's ticks must do instead.
    fn alarm(&self, after: Duration) -> Option<Alarm>;
}

impl dyn RealTime {
    /// Blocks while `condition` holds, for what has no waker. Returns how long it blocked.
    pub(crate) fn block_while(
        &self,
        look_every: Duration,
        at_most: Duration,
        mut condition: impl FnMut() -> bool,
    ) -> Duration {
        self.block(at_most, &mut |_| {
            if condition() { Wait::AtMost(look_every) } else { Wait::Over }
        })
    }
}
