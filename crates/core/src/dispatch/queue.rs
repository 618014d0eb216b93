//! One provider's line: who goes next, and who cannot make it in time.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::time::Duration;

use super::effect::JobId;
use crate::provider::Profile;
use crate::reason::{Refusal, Why};
use crate::rules::Priority;
use crate::time::millis;

/// An idle provider that looks too slow is tried this often, or nobody would learn it had mended.
const RETEST_AFTER: Duration = Duration::from_secs(2);
const TIMINGS_KEPT: usize = 9;

/// A job's place in the line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) job: JobId,
    /// Model time is shared among parties, and then among the scopes of each.
    pub(super) party: u64,
    pub(super) scope: u64,
    pub(super) priority: Priority,
    /// The provider's own estimate, if it makes one.
    pub(super) estimate: Option<Duration>,
    pub(super) useful_until: Duration,
}

#[derive(Debug)]
struct Entry {
    place: Place,
    /// The model time that its party will have had when it starts. Least goes first.
    turn: Duration,
    /// How many of its own scope's jobs it came after.
    round: usize,
    started: Duration,
}

#[derive(Debug)]
pub(super) struct Queue {
    limit: usize,
    /// In the order that they will start.
    waiting: VecDeque<Entry>,
    running: Vec<Entry>,
    turn: Duration,
    timings: VecDeque<Duration>,
    last_start: Option<Duration>,
}

impl Queue {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            limit,
            waiting: VecDeque::new(),
            running: Vec::new(),
            turn: Duration::ZERO,
            timings: VecDeque::new(),
            last_start: None,
        }
    }

    pub(super) fn push(&mut self, place: Place) {
        let typical = self.typical();
        let share =
            |entry: &Entry| entry.place.estimate.unwrap_or(typical).max(Duration::from_millis(1));
        let party =
            self.waiting.iter().chain(&self.running).filter(|e| e.place.party == place.party);
        let round = party.clone().filter(|entry| entry.place.scope == place.scope).count();
        let turn = party.map(|entry| entry.turn + share(entry)).fold(self.turn, Duration::max);

        // Within its party's turns, it goes before the later rounds of busier scopes.
        let mut last = Entry { place, turn, round, started: Duration::ZERO };
        let is_peer = |other: &&mut Entry| {
            (other.place.party, other.place.priority) == (place.party, place.priority)
        };
        for other in self
            .waiting
            .iter_mut()
            .filter(is_peer)
            .skip_while(|other| other.round <= round || other.place.scope == place.scope)
        {
            std::mem::swap(&mut other.place, &mut last.place);
            std::mem::swap(&mut other.round, &mut last.round);
        }
        self.insert(last);
    }

    fn insert(&mut self, entry: Entry) {
        let rank = |entry: &Entry| (Reverse(entry.place.priority), entry.turn);
        let at = self.waiting.partition_point(|other| rank(other) <= rank(&entry));
        self.waiting.insert(at, entry);
    }

    /// Gives a job the priority and deadline of an ask that joined it, where those are more.
    pub(super) fn promote(&mut self, job: JobId, priority: Priority, useful_until: Duration) {
        if let Some(mut entry) = self.take_waiting(job) {
            entry.place.priority = entry.place.priority.max(priority);
            entry.place.useful_until = entry.place.useful_until.max(useful_until);
            self.insert(entry);
        }
    }

    pub(super) fn remove(&mut self, job: JobId) {
        self.take_waiting(job);
        self.running.retain(|entry| entry.place.job != job);
    }

    fn take_waiting(&mut self, job: JobId) -> Option<Entry> {
        self.waiting.remove(self.waiting.iter().position(|entry| entry.place.job == job)?)
    }

    pub(super) fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub(super) fn note_timing(&mut self, took: Duration) {
        self.timings.truncate(TIMINGS_KEPT - 1);
        self.timings.push_front(took);
    }

    /// Slow to believe that a provider has got worse, quick to believe that it has mended.
    pub(super) fn typical(&self) -> Duration {
        let mut sorted = Vec::from(self.timings.clone());
        sorted.sort_unstable();
        let median = sorted.get(sorted.len().saturating_sub(1) / 2);
        median.min(self.timings.front()).copied().unwrap_or_default()
    }

    /// Takes out the jobs that would finish too late, and those past the limit.
    pub(super) fn shed(&mut self, profile: &Profile, now: Duration) -> Vec<(JobId, Refusal)> {
        let typical = self.typical();
        let mut is_idle = self.running.is_empty();
        let retest_is_due =
            self.last_start.is_none_or(|last| now.saturating_sub(last) >= RETEST_AFTER);
        self.running.sort_by_key(|entry| Reverse(entry.place.priority));
        let mut running = self.running.iter().peekable();
        let mut slots = Slots { count: profile.concurrency, busy_for: BinaryHeap::new() };
        let (mut shed, mut kept_waiting) = (Vec::new(), 0);

        self.waiting.retain(|Entry { place, .. }| {
            let in_the_way =
                |other: &&Entry| !profile.yields || other.place.priority >= place.priority;
            while let Some(Entry { place, started, .. }) = running.next_if(in_the_way) {
                slots.occupy((*started + place.estimate.unwrap_or(typical)).saturating_sub(now));
            }
            slots.count = profile.slots_for(place.priority);
            let (wait, work) = (slots.wait(), place.estimate.unwrap_or(typical));
            // Work ahead tends to overrun, so a job that must wait needs a margin.
            let needed = wait.map_or(work, |wait| (wait + work).mul_f32(1.1));
            let left = place.useful_until.saturating_sub(now);
            // Estimates wobble, and a near miss on an idle provider holds nobody up.
            let worth_a_try =
                is_idle && place.estimate.map_or(retest_is_due, |own| own / 2 <= left);
            let refusal = if left.is_zero() {
                Refusal::new(Why::Slow, "the deadline passed before the model could start")
            } else if needed > left && !worth_a_try {
                let (needed, left) = (millis(needed), millis(left));
                busy(format!("the model needs about {needed} ms, and {left} ms are left"))
            } else if wait.is_some() && kept_waiting >= self.limit {
                busy(format!("the queue is full at {} asks", self.limit))
            } else {
                is_idle = false;
                kept_waiting += usize::from(wait.is_some());
                slots.occupy(work);
                return true;
            };
            shed.push((place.job, refusal));
            false
        });
        shed
    }

    /// The next job, if the provider has room for it.
    pub(super) fn start_next(&mut self, profile: &Profile, now: Duration) -> Option<Place> {
        let priority = self.waiting.front()?.place.priority;
        let in_the_way = |other: &&Entry| !profile.yields || other.place.priority >= priority;
        if self.running.iter().filter(in_the_way).count() >= profile.slots_for(priority) {
            return None;
        }
        let entry @ Entry { place, turn, .. } = self.waiting.pop_front()?;
        (self.turn, self.last_start) = (self.turn.max(turn), Some(now));
        self.running.push(Entry { started: now, ..entry });
        Some(place)
    }
}

fn busy(message: String) -> Refusal {
    Refusal::throttled(Why::Busy, message, None)
}

/// A forecast of when each of a provider's slots comes free.
struct Slots {
    count: usize,
    busy_for: BinaryHeap<Reverse<Duration>>,
}

impl Slots {
    /// `None` if a slot is free now.
    fn wait(&self) -> Option<Duration> {
        self.busy_for.peek().filter(|_| self.busy_for.len() >= self.count).map(|soonest| soonest.0)
    }

    fn occupy(&mut self, work: Duration) {
        let wait = self.wait().and_then(|_| self.busy_for.pop()).map_or(Duration::ZERO, |s| s.0);
        self.busy_for.push(Reverse(wait + work));
    }
}
