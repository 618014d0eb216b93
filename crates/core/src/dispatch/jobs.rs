//! A job is one request on its way to a model. Identical asks ride on the same one.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::ask::{Progress, Service};
use super::attempts::{Leg, Stage};
use super::reuse::{Key, Memo};
use super::{Dispatcher, intake};
use crate::answer::Refusal;
use crate::decision::{Priority, Rules, Use};
use crate::message::{AskId, Origin, ScopeInfo, TimeAllowed, Verdict};
use crate::provider::Failure;
use crate::request::ModelRequest;

const MOST_RIDERS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct JobId(u64);

pub(super) struct Rider {
    pub(super) origin: Origin,
    pub(super) used_for: Use,
    pub(super) rules: Rules,
    pub(super) time: TimeAllowed,
    pub(super) memo: Option<Memo>,
}

pub(super) struct Job {
    pub(super) key: Key,
    pub(super) scope: Arc<ScopeInfo>,
    pub(super) used_for: Use,
    /// With options in the game's order, which is how beliefs are kept.
    pub(super) asked: Arc<ModelRequest>,
    pub(super) sent: Arc<ModelRequest>,
    /// The first pays.
    riders: Vec<AskId>,
    /// How to remember the reply, if any rider wants it remembered.
    pub(super) wanted_again: Option<Memo>,
    pub(super) priority: Priority,
    pub(super) useful_until: Duration,
    pub(super) gives_up_at: Duration,
    /// The provider being tried, once there is one.
    pub(super) leg: Option<Leg>,
    /// Why the providers before it gave no answer.
    pub(super) refusal: Option<Refusal>,
    pub(super) service: Service,
}

impl<A: Clone> Dispatcher<A> {
    pub(super) fn board(&mut self, rider: Rider, key: Key, request: Arc<ModelRequest>) {
        let Rider { origin, rules, time, .. } = &rider;
        let id =
            self.joinable.get(&key).copied().unwrap_or_else(|| self.new_job(&rider, key, request));
        let (Some(job), Some(ask)) = (self.jobs.get_mut(&id), self.asks.get_mut(&origin.id()))
        else {
            return;
        };
        (ask.progress, ask.request) = (Progress::Riding(id), Some(job.sent.clone()));
        job.riders.push(origin.id());
        let wanted = rules.priority.unwrap_or_default();
        job.priority =
            job.priority.max(self.urgency.grant(wanted, &origin.scope, self.time.running));
        job.useful_until = job.useful_until.max(origin.at.saturating_add(time.useful));
        job.gives_up_at = job.gives_up_at.max(origin.at.saturating_add(time.longest));
        job.wanted_again = job.wanted_again.take().or_else(|| rider.memo.clone());
        if job.riders.len() >= MOST_RIDERS {
            self.joinable.remove(&key);
        }
        match &job.leg {
            Some(leg) => {
                self.lanes[leg.provider.0].queue.promote(id, job.priority, job.useful_until)
            }
            None => self.next_provider(id),
        }
    }

    fn new_job(&mut self, rider: &Rider, key: Key, asked: Arc<ModelRequest>) -> JobId {
        let sent = match rider.rules.shuffle {
            Some(true) => Arc::new(intake::shuffled(&asked, &rider.origin)),
            _ => asked.clone(),
        };
        let job = Job {
            key,
            scope: rider.origin.scope.clone(),
            used_for: rider.used_for,
            asked,
            sent,
            riders: Vec::new(),
            wanted_again: None,
            priority: Priority::Low,
            useful_until: Duration::ZERO,
            gives_up_at: Duration::ZERO,
            leg: None,
            refusal: None,
            service: Service::default(),
        };
        self.jobs_made += 1;
        let id = JobId(self.jobs_made);
        self.jobs.insert(id, job);
        self.joinable.insert(key, id);
        id
    }

    /// A rider's ticket has ended. Work that nobody waits for is dropped, or told to stop.
    pub(super) fn alight(&mut self, rider: AskId, id: JobId) {
        let awaited = self.is_awaited(id);
        let Some(job) = self.jobs.get_mut(&id) else { return };
        let gone = Failure::abandoned().refusal();
        match job.leg.as_ref().map(|leg| &leg.stage) {
            Some(Stage::Calling(call)) if !awaited => {
                call.abandoned.store(true, Ordering::Relaxed);
                self.joinable.retain(|_, joinable| *joinable != id);
            }
            Some(Stage::Calling(_)) => {}
            _ if !awaited => self.finish(id, Verdict::Refused(gone)),
            _ => {
                job.riders.retain(|other| *other != rider);
                self.refuse(rider, gone);
            }
        }
    }

    pub(super) fn is_awaited(&self, id: JobId) -> bool {
        let waits = |rider| self.asks.get(rider).is_some_and(|ask| ask.ending.is_none());
        self.jobs.get(&id).is_some_and(|job| job.riders.iter().any(waits))
    }

    pub(super) fn finish(&mut self, id: JobId, verdict: Verdict) {
        let Some(Job { key, riders, leg, service, .. }) = self.jobs.remove(&id) else { return };
        leg.inspect(|leg| self.lanes[leg.provider.0].queue.remove(id));
        if self.joinable.get(&key) == Some(&id) {
            self.joinable.remove(&key);
        }
        let shared =
            Service { cost: Default::default(), usage: None, joined: true, ..service.clone() };
        let services = std::iter::once(service).chain(std::iter::repeat(shared));
        for (rider, service) in riders.into_iter().zip(services) {
            self.serve(rider, verdict.clone(), service);
        }
    }
}
