//! When to stop playing.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// What Ctrl-C does. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicUsize>);

impl Stop {
    /// The first request has a practice stop learning and measure what it has. Any other ends the run.
    pub fn request(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn requests(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}

/// The end of one stretch of play.
#[derive(Clone, Debug, Default)]
pub(crate) struct Until {
    pub(crate) time: Option<Instant>,
    pub(crate) stop: Stop,
    /// The requests to stop that have been dealt with already.
    pub(crate) requests_heard: usize,
}

impl Until {
    pub(crate) fn has_come(&self) -> bool {
        self.stop.requests() > self.requests_heard
            || self.time.is_some_and(|time| Instant::now() >= time)
    }
}
