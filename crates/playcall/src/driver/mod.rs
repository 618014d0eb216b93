//! What carries messages to the dispatcher, tells it the time and performs its effects.

mod background;
mod budget;
mod inbox;
mod inline;
mod recorder;
mod taping;
mod treasury;
mod worker;

pub(crate) use budget::ByteBudget;
pub(crate) use recorder::{Recorder, Watcher};
pub(crate) use taping::Taping;
pub(crate) use worker::{Address, Message};

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use playcall_core::dispatch::{Settings, Time};
use playcall_core::guard::Treasurer;

use crate::Error;
use background::Background;
use inbox::Inbox;
use inline::Inline;
use treasury::{Errand, Treasury};
use worker::Worker;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Background,
    Inline { utc_at_start: Duration },
}

pub(crate) struct Driver {
    pub(crate) inbox: Inbox,
    runner: Runner,
}

enum Runner {
    Background(Background),
    Inline(Box<Mutex<Inline>>),
}

impl Driver {
    pub(crate) fn start(
        mode: Mode,
        settings: Settings,
        recorder: Arc<Recorder>,
        treasurer: Treasurer,
    ) -> Result<Self, Error> {
        let (inbox, received) = inbox::open();
        let (to_treasury, errands) = crossbeam_channel::unbounded();
        let treasury = Treasury { treasurer, errands, worker: inbox.clone() };
        let worker = Worker::new(settings, recorder.clone(), inbox.clone(), to_treasury);
        let runner = match mode {
            Mode::Background => {
                Runner::Background(Background::start(worker, received, recorder, treasury)?)
            }
            Mode::Inline { utc_at_start } => Runner::Inline(Box::new(Mutex::new(Inline::new(
                worker,
                received,
                recorder,
                treasury,
                utc_at_start,
            )))),
        };
        Ok(Self { inbox, runner })
    }

    pub(crate) fn now(&self) -> Duration {
        match &self.runner {
            Runner::Background(background) => background.now(),
            Runner::Inline(inline) => inline.lock().now,
        }
    }

    pub(crate) fn has_real_clock(&self) -> bool {
        matches!(self.runner, Runner::Background(_))
    }

    /// A scope has ticked. `last_tick` is that scope's place on the simulated clock, which lets
    /// several scopes tick through the same stretch of time.
    pub(crate) fn tick(&self, last_tick: &mut Option<Duration>, passed: Duration) {
        self.inbox.stir();
        if let Runner::Inline(inline) = &self.runner {
            let mut inline = inline.lock();
            let target = last_tick.unwrap_or(inline.now).saturating_add(passed);
            inline.run_until(target);
            *last_tick = Some(target);
        }
    }

    /// For a waiting call: skips a simulated clock to the next event, or at most to `limit`.
    /// Returns false on a real clock, where the caller has to sleep.
    pub(crate) fn skip_ahead(&self, last_tick: &mut Option<Duration>, limit: Duration) -> bool {
        let Runner::Inline(inline) = &self.runner else { return false };
        let mut inline = inline.lock();
        if !inline.run_one(limit) {
            inline.run_until(limit);
        }
        last_tick.iter_mut().for_each(|last_tick| *last_tick = inline.now);
        true
    }

    /// With no threads, does the worker's waiting jobs now.
    pub(crate) fn catch_up(&self) {
        self.tick(&mut None, Duration::ZERO);
    }

    /// Hurries the worker, for a caller about to sleep. With no threads, says how soon it needs a
    /// tick.
    pub(crate) fn before_sleep(&self, last_tick: Option<Duration>) -> Option<Duration> {
        let Runner::Inline(inline) = &self.runner else {
            self.inbox.wake();
            return None;
        };
        self.catch_up();
        let inline = inline.lock();
        inline.wake.map(|wake| wake.saturating_sub(last_tick.unwrap_or(inline.now)))
    }

    /// Runs `errand` where the treasurer lives, and waits for it. `None` if the worker has died.
    pub(crate) fn with_treasurer<T: Send + 'static>(
        &self,
        errand: impl FnOnce(&mut Treasurer, Time) -> T + Send + 'static,
    ) -> Option<T> {
        let (done, result) = crossbeam_channel::bounded(1);
        let run = move |treasurer: &mut Treasurer, time| _ = done.send(errand(treasurer, time));
        self.inbox.send(Message::Errand(Errand::Run(Box::new(run))));
        self.catch_up();
        result.recv().ok()
    }

    pub(crate) fn flush(&self) {
        let (done, finished) = crossbeam_channel::bounded(0);
        self.inbox.send(Message::Flush(done));
        self.catch_up();
        _ = finished.recv();
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.inbox.send(Message::Stop);
        self.catch_up();
        if let Runner::Background(background) = &mut self.runner {
            background.join();
        }
    }
}

pub(crate) fn utc_now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
