//! The host of tests: no threads, and a clock that moves only when a tick or a waiting call moves
//! it. Each thing then happens at exactly its own time.

use std::task::Waker;
use std::time::Duration;

use parking_lot::Mutex;
use playcall_core::time::Time;

use super::driver::{Driver, ScopeTime};
use super::inline::Inline;
use crate::worker::Parts;

pub(super) struct Simulated(Mutex<Simulation>);

struct Simulation {
    inline: Inline,
    utc_at_start: Duration,
    now: Duration,
}

impl Simulated {
    pub(super) fn new(parts: Parts, utc_at_start: Duration) -> Self {
        let inline = Inline::new(parts);
        Self(Mutex::new(Simulation { inline, utc_at_start, now: Duration::ZERO }))
    }
}

impl Simulation {
    fn time(&self) -> Time {
        Time { running: self.now, utc: self.utc_at_start.saturating_add(self.now) }
    }

    /// Handles everything that happens up to `target`.
    fn run_until(&mut self, target: Duration) {
        while self.run_one(target) {}
        self.now = self.now.max(target);
        self.inline.write();
    }

    /// Handles the next thing that happens by `limit`, and returns whether anything did.
    fn run_one(&mut self, limit: Duration) -> bool {
        if self.inline.handle_message(self.time(), Waker::noop()) {
            return true;
        }
        let Some(wake) = self.inline.wakes_at().filter(|wake| self.now < *wake && *wake <= limit)
        else {
            return false;
        };
        self.now = wake;
        self.inline.step(self.time(), None, Waker::noop());
        true
    }
}

impl Driver for Simulated {
    fn now(&self) -> Duration {
        self.0.lock().now
    }

    fn keeps_real_time(&self) -> bool {
        false
    }

    fn tick(&self, scope: &mut ScopeTime, passed: Duration) {
        let mut simulation = self.0.lock();
        let start = simulation.now.max(scope.earliest_start);
        let target = scope.last_tick.unwrap_or(start).saturating_add(passed);
        simulation.run_until(target);
        scope.last_tick = Some(target);
    }

    fn hurry(&self) {
        self.0.lock().run_until(Duration::ZERO);
    }

    fn make_progress(&self, scope: &mut ScopeTime, limit: Duration) -> bool {
        let mut simulation = self.0.lock();
        if !simulation.run_one(limit) {
            simulation.run_until(limit);
        }
        if let Some(last_tick) = &mut scope.last_tick {
            *last_tick = simulation.now;
        }
        true
    }

    fn needs_a_tick_in(&self, scope: &ScopeTime) -> Option<Duration> {
        let simulation = self.0.lock();
        let wake = simulation.inline.wakes_at()?;
        Some(wake.saturating_sub(scope.last_tick.unwrap_or(simulation.now)))
    }
}

impl Drop for Simulated {
    fn drop(&mut self) {
        let simulation = self.0.get_mut();
        simulation.inline.stop(simulation.time());
    }
}
