//! The driver with no threads: the worker runs inside `tick`, on tick time.

use std::sync::Arc;
use std::time::Duration;

use playcall_core::dispatch::Time;

use super::inbox::Reader;
use super::recorder::Recorder;
use super::treasury::Treasury;
use super::worker::Worker;

pub(crate) struct Inline {
    worker: Worker,
    inbox: Reader,
    recorder: Arc<Recorder>,
    treasury: Treasury,
    utc_at_start: Duration,
    pub(super) now: Duration,
    pub(super) wake: Option<Duration>,
}

impl Inline {
    pub(super) fn new(
        worker: Worker,
        inbox: Reader,
        recorder: Arc<Recorder>,
        treasury: Treasury,
        utc_at_start: Duration,
    ) -> Self {
        Self { worker, inbox, recorder, treasury, utc_at_start, now: Duration::ZERO, wake: None }
    }

    /// Handles everything that happens up to `target`, each thing at its own time.
    pub(super) fn run_until(&mut self, target: Duration) {
        while self.run_one(target) {}
        self.now = self.now.max(target);
        self.recorder.write_waiting();
    }

    /// Handles the next thing that happens by `limit`, if anything does.
    pub(super) fn run_one(&mut self, limit: Duration) -> bool {
        let message = self.inbox.next();
        if message.is_none() {
            let Some(wake) = self.wake.filter(|wake| self.now < *wake && *wake <= limit) else {
                return false;
            };
            self.now = wake;
        }
        let time = Time { running: self.now, utc: self.utc_at_start.saturating_add(self.now) };
        self.wake = self.worker.step(time, message);
        while let Ok(errand) = self.treasury.errands.try_recv() {
            self.treasury.run(errand, time);
        }
        true
    }
}
