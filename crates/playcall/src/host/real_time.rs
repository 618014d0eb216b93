//! Real time from the operating system, for the hosts whose callers may block.

use std::sync::{Arc, OnceLock};
use std::task::{Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant, SystemTime};

use futures_timer::Delay;

use super::driver::{Alarm, RealTime, Wait};

/// It reads no clock until something really has to wait, so a simulated host runs where there is
/// none.
#[derive(Default)]
pub(super) struct SystemRealTime {
    started: OnceLock<Instant>,
    /// The process that has the engine's threads, if it has any.
    owner: Option<u32>,
}

impl SystemRealTime {
    pub(super) fn for_threads_of_this_process() -> Self {
        Self { started: OnceLock::new(), owner: Some(std::process::id()) }
    }

    /// A fork copies an engine, but none of its threads.
    pub(super) fn is_forked(&self) -> bool {
        self.owner.is_some_and(|owner| owner != std::process::id())
    }
}

impl RealTime for SystemRealTime {
    fn elapsed(&self) -> Duration {
        self.started.get_or_init(Instant::now).elapsed()
    }

    fn why_cannot_block(&self) -> Option<&'static str> {
        self.is_forked().then_some(
            "this engine belongs to the process that this one was forked from; start a new one",
        )
    }

    fn block(&self, at_most: Duration, look: &mut dyn FnMut(&Waker) -> Wait) -> Duration {
        let (waker, mut started) = (this_threads_waker(), None);
        while let Wait::AtMost(pause) = look(&waker) {
            let left = at_most.saturating_sub(started.get_or_insert_with(Instant::now).elapsed());
            if left.is_zero() || self.is_forked() {
                break;
            }
            thread::park_timeout(pause.min(left));
        }
        started.map_or(Duration::ZERO, |started| started.elapsed())
    }

    fn alarm(&self, after: Duration) -> Option<Alarm> {
        Some(Box::pin(Delay::new(after)))
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

pub(super) fn waker_of(thread: Thread) -> Waker {
    Arc::new(Unpark(thread)).into()
}

pub(super) fn this_threads_waker() -> Waker {
    waker_of(thread::current())
}

pub(super) fn since_1970(date: SystemTime) -> Duration {
    date.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}
