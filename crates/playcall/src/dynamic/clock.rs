//! Ticks for a caller who counts no frames.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::Engine;

/// Later than any game's time. If the game takes over, its first tick is then a step back, which
/// counts as no time at all.
const FAR_AHEAD: Duration = Duration::from_secs(1 << 40);

#[derive(Default)]
pub(super) struct Clock {
    game_ticks: AtomicBool,
    first_poll: OnceLock<Duration>,
}

impl Clock {
    pub(super) fn tick(&self, engine: &Engine, frame: u64, now: Duration) {
        self.game_ticks.store(true, Relaxed);
        engine.tick(frame, now);
    }

    pub(super) fn tick_unless_game_does(&self, engine: &Engine) {
        if !self.game_ticks.load(Relaxed) {
            let now = engine.real_time().elapsed();
            engine.tick(0, FAR_AHEAD + now.saturating_sub(*self.first_poll.get_or_init(|| now)));
        }
    }

    /// A deadline counts from the last tick, which may have been a poll long ago.
    pub(super) fn catch_up(&self, engine: &Engine) {
        if self.first_poll.get().is_some() {
            self.tick_unless_game_does(engine);
        }
    }
}
