//! A scope's own time, which moves only forwards whatever the game's ticks say.

use std::time::Duration;

use crate::origin::{Moment, Point};

#[derive(Debug, Default)]
pub(super) struct Clock {
    pub(super) now: Duration,
    pub(super) moment: Moment,
    /// How often this frame has been ticked.
    ticks: u64,
    last_tick: Option<Duration>,
    /// A running average, for guessing how long a deadline in frames will be.
    frame_time: Option<Duration>,
}

impl Clock {
    /// Returns how much time has passed since the last tick.
    pub(super) fn tick(&mut self, frame: u64, now: Duration) -> Duration {
        const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);
        let last_tick = self.last_tick.replace(now);
        let passed = last_tick.map_or(Duration::ZERO, |last| now.saturating_sub(last).min(CENTURY));
        self.now = self.now.saturating_add(passed);

        match frame.checked_sub(self.moment.frame) {
            None => self.moment.epoch += 1,
            Some(frames) if frames > 0 && !passed.is_zero() => {
                let latest = passed / u32::try_from(frames).unwrap_or(u32::MAX);
                self.frame_time = Some(self.frame_time.map_or(latest, |t| (t * 7 + latest) / 8));
            }
            Some(_) => {}
        }
        self.ticks = if frame == self.moment.frame { self.ticks + 1 } else { 1 };
        self.moment.frame = frame;
        passed
    }

    /// Goes back to frame 0 and no time, as if it had never ticked.
    pub(super) fn restart(&mut self) {
        let moment = Moment { epoch: self.moment.epoch + 1, frame: 0 };
        *self = Self { moment, ..Self::default() };
    }

    pub(super) fn point(&self) -> Point {
        Point { moment: self.moment, ticks: self.ticks }
    }

    pub(super) fn has_ticked(&self) -> bool {
        self.last_tick.is_some()
    }

    /// A scope that has never been ticked goes by the host's clock.
    pub(super) fn follow(&mut self, host_now: Duration) {
        if !self.has_ticked() {
            self.now = self.now.max(host_now);
        }
    }

    pub(super) fn time_of(&self, frames: u64) -> Option<Duration> {
        Some(self.frame_time?.saturating_mul(u32::try_from(frames).unwrap_or(u32::MAX)))
    }
}
