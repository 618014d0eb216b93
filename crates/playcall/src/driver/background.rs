//! The driver for real games: a thread each for the worker, the ledger and the history file.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use playcall_core::dispatch::Time;

use super::inbox::Reader;
use super::recorder::Recorder;
use super::treasury::Treasury;
use super::utc_now;
use super::worker::{Message, Worker};
use crate::Error;

pub(crate) struct Background {
    started: Instant,
    threads: Vec<JoinHandle<()>>,
}

impl Background {
    pub(super) fn start(
        worker: Worker,
        inbox: Reader,
        recorder: Arc<Recorder>,
        mut treasury: Treasury,
    ) -> Result<Self, Error> {
        let started = Instant::now();
        let threads = vec![
            spawn("playcall-history", move || recorder.keep_writing())?,
            // It ends when the worker does, once it has settled every call.
            spawn("playcall-ledger", move || {
                while let Ok(errand) = treasury.errands.recv() {
                    treasury.run(errand, Time { running: started.elapsed(), utc: utc_now() });
                }
            })?,
            spawn("playcall-worker", move || run(worker, inbox, started))?,
        ];
        Ok(Self { started, threads })
    }

    pub(super) fn now(&self) -> Duration {
        self.started.elapsed()
    }

    /// Waits for the threads, which have been told to stop.
    pub(super) fn join(&mut self) {
        // If the worker died, the history thread never hears of the stop.
        while self.threads.pop().is_some_and(|thread| thread.join().is_ok()) {}
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, Error> {
    thread::Builder::new()
        .name(name.to_owned())
        .spawn(work)
        .map_err(Error::system("start a thread"))
}

fn run(mut worker: Worker, mut inbox: Reader, started: Instant) {
    let mut wake = Duration::ZERO;
    loop {
        let (message, running) = (inbox.next(), started.elapsed());
        if message.is_none() && running < wake {
            inbox.rest(wake - running);
            continue;
        }
        let stopping = matches!(message, Some(Message::Stop));
        wake = worker.step(Time { running, utc: utc_now() }, message).unwrap_or(Duration::MAX);
        if stopping {
            return;
        }
    }
}
