//! Keeps the latest records in memory, and gets all of them to the history file.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;
use playcall_core::record::Record;
use playcall_store::{HistoryFile, Line};

use super::budget::{ByteBudget, Permit};

const RECENT: usize = 200;
const LARGEST_BATCH: usize = 256;

pub(crate) enum Chore {
    Append(Line, Permit),
    /// Dropped once everything before it is written.
    Flush(Sender<()>),
    Stop,
}

pub(crate) type Watcher = Box<dyn Fn(&Record) + Send + Sync>;

pub(crate) struct Recorder {
    watchers: Vec<Watcher>,
    file: Option<HistoryFile>,
    recent: Mutex<VecDeque<Arc<Record>>>,
    chores: (Sender<Chore>, Receiver<Chore>),
    budget: ByteBudget,
    lost: AtomicU64,
    failing: AtomicBool,
}

impl Recorder {
    /// Reloads the latest records. A history that cannot be read must not stop a game.
    pub(crate) fn open(file: Option<HistoryFile>, watchers: Vec<Watcher>) -> Self {
        let reload = |file: &HistoryFile| {
            let warn = |cause: &_| tracing::warn!("cannot read {}: {cause}", file.path().display());
            file.last(RECENT).inspect_err(warn).ok()
        };
        let recent = file.as_ref().and_then(reload).into_iter().flatten().map(Arc::new).collect();
        Self {
            watchers,
            file,
            recent: Mutex::new(recent),
            chores: crossbeam_channel::unbounded(),
            budget: ByteBudget::default(),
            lost: AtomicU64::new(0),
            failing: AtomicBool::new(false),
        }
    }

    pub(super) fn add(&self, record: Record) {
        self.watchers.iter().for_each(|watcher| watcher(&record));
        let record = Arc::new(record);
        if self.file.is_some() {
            // As text a record is far smaller, so a slow disk costs little memory.
            let line = Line::of(&record);
            match self.budget.take(line.size()) {
                Some(permit) => self.send(Chore::Append(line, permit)),
                None => self.count_lost(1),
            }
        }
        let mut recent = self.recent.lock();
        let oldest = (recent.len() >= RECENT).then(|| recent.pop_front());
        recent.push_back(record);
        // Freeing a large record should not hold up a game that is reading history.
        drop(recent);
        drop(oldest);
    }

    pub(super) fn send(&self, chore: Chore) {
        _ = self.chores.0.send(chore);
    }

    /// Writes until told to stop.
    pub(super) fn keep_writing(&self) {
        while self.chores.1.recv().is_ok_and(|first| self.write_batch(first)) {}
    }

    /// Writes what is waiting.
    pub(super) fn write_waiting(&self) {
        while self.chores.1.try_recv().is_ok_and(|first| self.write_batch(first)) {}
    }

    /// Returns whether to carry on.
    fn write_batch(&self, first: Chore) -> bool {
        let rest = self.chores.1.try_iter().take(LARGEST_BATCH);
        let batch: Vec<Chore> = std::iter::once(first).chain(rest).collect();
        let records: Vec<&Line> = batch.iter().filter_map(Chore::line).collect();
        if let Some(file) = self.file.as_ref().filter(|_| !records.is_empty()) {
            let written = file.append(records.iter().copied());
            let was_failing = self.failing.swap(written.is_err(), Ordering::Relaxed);
            if let Err(cause) = written {
                self.count_lost(records.len() as u64);
                if !was_failing {
                    tracing::warn!(
                        "history is not being kept in {}: {cause}",
                        file.path().display()
                    );
                }
            }
        }
        !batch.iter().any(|chore| matches!(chore, Chore::Stop))
    }

    pub(crate) fn recent(&self) -> Vec<Record> {
        let recent = self.recent.lock().clone();
        recent.into_iter().map(Arc::unwrap_or_clone).collect()
    }

    pub(crate) fn count_lost(&self, records: u64) {
        self.lost.fetch_add(records, Ordering::Relaxed);
    }

    pub(crate) fn lost(&self) -> u64 {
        self.lost.load(Ordering::Relaxed)
    }
}

impl Chore {
    fn line(&self) -> Option<&Line> {
        match self {
            Self::Append(line, _permit) => Some(line),
            Self::Flush(_done) => None,
            Self::Stop => None,
        }
    }
}
