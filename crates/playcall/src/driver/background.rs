//! The driver for real games: one thread for the worker, one for the history file.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use playcall_core::dispatch::Time;

use super::recorder::Recorder;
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
        inbox: Receiver<Message>,
        recorder: Arc<Recorder>,
    ) -> Result<Self, Error> {
        let started = Instant::now();
        let threads = vec![
            spawn("playcall-history", move || recorder.keep_writing())?,
            spawn("playcall-worker", move || run(worker, &inbox, started))?,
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

fn run(mut worker: Worker, inbox: &Receiver<Message>, started: Instant) {
    let mut wake: Option<Duration> = None;
    loop {
        let message = match wake.and_then(|wake| started.checked_add(wake)) {
            Some(deadline) => inbox.recv_deadline(deadline).ok(),
            None => inbox.recv().ok(),
        };
        let stopping = matches!(message, Some(Message::Stop));
        wake = worker.step(Time { running: started.elapsed(), utc: utc_now() }, message);
        if stopping {
            return;
        }
    }
}
