//! The jobs under way, and which of them a new ask may join.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use super::effect::{CallId, JobId};
use super::job::Job;
use super::reuse::Key;

/// Bounds what one job holds, when an agent asks the same on every frame.
const MOST_ASKS_IN_A_JOB: usize = 1024;

#[derive(Default)]
pub(super) struct Jobs {
    /// Boxed, since the map moves its values about.
    by_id: BTreeMap<JobId, Box<Job>>,
    latest_by_key: HashMap<Key, JobId>,
    made: u64,
}

impl Jobs {
    /// The job that an ask with this key can join, or else a new one from `make`.
    pub(super) fn find_or_add(&mut self, key: Key, make: impl FnOnce(JobId) -> Job) -> &mut Job {
        // A provider may have stopped work on a call that nobody waits for.
        let is_open = |job: &Job| job.is_awaited() && job.asks.len() < MOST_ASKS_IN_A_JOB;
        let id = match self.latest_by_key.get(&key) {
            Some(id) if self.by_id.get(id).is_some_and(|job| is_open(job)) => *id,
            _ => {
                self.made += 1;
                self.latest_by_key.insert(key, JobId(self.made));
                JobId(self.made)
            }
        };
        self.by_id.entry(id).or_insert_with(|| Box::new(make(id)))
    }

    pub(super) fn get_mut(&mut self, id: JobId) -> Option<&mut Job> {
        self.by_id.get_mut(&id).map(|job| &mut **job)
    }

    /// The job whose latest attempt this is.
    pub(super) fn attempting(&self, call: CallId) -> Option<&Job> {
        self.by_id.get(&call.job).map(|job| &**job).filter(|job| job.call_id() == call)
    }

    pub(super) fn remove(&mut self, id: JobId) -> Option<Box<Job>> {
        let job = self.by_id.remove(&id)?;
        if self.latest_by_key.get(&job.key) == Some(&id) {
            self.latest_by_key.remove(&job.key);
        }
        Some(job)
    }

    /// Those whose timers have run out by `now`, oldest first.
    pub(super) fn due_by(&self, now: Duration) -> Vec<JobId> {
        self.by_id.values().filter(|job| job.timer() <= now).map(|job| job.id).collect()
    }

    pub(super) fn next_timer(&self) -> Option<Duration> {
        self.by_id.values().map(|job| job.timer()).min()
    }
}
