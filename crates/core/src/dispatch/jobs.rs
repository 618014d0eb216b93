//! A job is one request on its way to a model. Identical asks ride on the same one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::ask::{Answered, Progress, Service, Source};
use super::queue::Place;
use super::reuse::Key;
use super::{Dispatcher, Effect, ProviderId, intake};
use crate::answer::{Beliefs, How, Refusal, Why};
use crate::decision::{Priority, Rules, Use};
use crate::message::{AskId, Moment, Origin, TimeAllowed, Verdict};
use crate::provider::{Failure, Fault, Order, Reply, Status};
use crate::request::ModelRequest;

/// How long after its deadline a call is still listened to, so that its true cost is learned.
const GRACE: Duration = Duration::from_secs(1);
const MOST_RIDERS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct JobId(u64);

/// Names a call, so that its result finds its way back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallId(JobId);

pub(super) struct Rider {
    pub(super) origin: Origin,
    pub(super) used_for: Use,
    pub(super) rules: Rules,
    pub(super) time: TimeAllowed,
}

pub(super) struct Job {
    key: Key,
    /// With options in the game's order, which is how beliefs are kept.
    asked: Arc<ModelRequest>,
    sent: Arc<ModelRequest>,
    /// The first pays.
    riders: Vec<AskId>,
    /// The frame to remember the reply under, if any rider wants it remembered.
    reusable_from: Option<Moment>,
    provider: ProviderId,
    gives_up_at: Duration,
    stage: Stage,
}

enum Stage {
    Queued,
    Calling { started: Duration, times_out_at: Duration, abandoned: Arc<AtomicBool> },
}

impl<A: Clone> Dispatcher<A> {
    /// Takes the result of a call.
    pub fn call_ended(&mut self, CallId(id): CallId, result: Result<Reply, Failure>) {
        let Some(job) = self.jobs.get(&id) else { return };
        let Stage::Calling { started, .. } = job.stage else { return };
        let mut source = self.source(job.provider);
        // A quick failure says nothing of how long an answer takes.
        if result.as_ref().err().is_none_or(|failure| failure.fault == Fault::TimedOut) {
            self.queues[job.provider.0].note_timing(self.time.running.saturating_sub(started));
        }
        let reply = match result {
            Ok(reply) => reply,
            Err(failure) => {
                let service = Service { tried: Some(source), ..Service::default() };
                return self.finish(id, Verdict::Refused(failure.refusal()), service);
            }
        };

        let beliefs = Arc::new(Beliefs::read(&job.asked.questions, &reply.answers));
        let verdict = match beliefs.is_empty() {
            true => Verdict::Refused(Refusal::new(Why::Error, "the reply holds no usable answer")),
            false => Verdict::Believed {
                by: source.profile.by,
                how: How::Asked,
                beliefs: beliefs.clone(),
            },
        };
        source.profile.model = reply.model.unwrap_or(source.profile.model);
        let answered = Arc::new(Answered { source, answers: reply.answers, beliefs });
        if let Some(moment) = job.reusable_from.filter(|_| !answered.beliefs.is_empty()) {
            self.reuse.remember(job.key, moment, answered.clone());
        }
        let (usage, cost) = (reply.usage, reply.cost.unwrap_or_default());
        let service = Service { answered: Some(answered), usage, cost, ..Service::default() };
        self.finish(id, verdict, service);
    }

    /// When the dispatcher next needs the time, if nothing happens first.
    pub fn next_wake(&self) -> Option<Duration> {
        self.jobs.values().map(Job::timer).min()
    }

    /// Gives up on every call, so that each ticket that has ended gets its record.
    pub fn shut_down(&mut self) {
        for id in self.jobs.keys().copied().collect::<Vec<_>>() {
            self.give_up(id);
        }
    }

    pub(super) fn board(&mut self, rider: Rider, key: Key, request: Arc<ModelRequest>) {
        let Rider { origin, used_for, rules, time } = rider;
        let priority: Priority = rules.priority.unwrap_or_default();
        let useful_until = origin.at.saturating_add(time.useful);
        let gives_up_at = origin.at.saturating_add(time.longest);

        let id = match self.joinable.get(&key).copied() {
            Some(id) => id,
            None => {
                let sent = match rules.shuffle {
                    Some(true) => Arc::new(intake::shuffled(&request, &origin)),
                    _ => request.clone(),
                };
                let (provider, estimate) = match self.find_provider(used_for, &sent) {
                    Ok(found) => found,
                    Err(refusal) => return self.refuse(origin.id(), refusal),
                };
                self.jobs_made += 1;
                let (job, scope) = (JobId(self.jobs_made), origin.scope.id);
                self.queues[provider.0].push(Place {
                    job,
                    scope,
                    priority,
                    estimate,
                    useful_until,
                });
                self.joinable.insert(key, job);
                let (riders, stage) = (Vec::new(), Stage::Queued);
                let (asked, reusable_from) = (request, None);
                self.jobs.insert(
                    job,
                    Job { key, asked, sent, riders, reusable_from, provider, gives_up_at, stage },
                );
                job
            }
        };

        let (Some(job), Some(ask)) = (self.jobs.get_mut(&id), self.asks.get_mut(&origin.id()))
        else {
            return;
        };
        (ask.progress, ask.request) = (Progress::Riding(id), Some(job.sent.clone()));
        job.riders.push(origin.id());
        job.gives_up_at = job.gives_up_at.max(gives_up_at);
        if rules.reuse_frames.is_some_and(|frames| frames > 0) {
            job.reusable_from.get_or_insert(origin.moment);
        }
        if job.riders.len() > 1 {
            self.queues[job.provider.0].promote(id, priority, useful_until);
        }
        if job.riders.len() >= MOST_RIDERS {
            self.joinable.remove(&key);
        }
    }

    fn find_provider(
        &self,
        used_for: Use,
        request: &ModelRequest,
    ) -> Result<(ProviderId, Option<Duration>), Refusal> {
        let routes = &self.settings.routes;
        let none = || Refusal::new(Why::NoAi, "the provider is \"none\"");
        let id = *routes.chain(used_for).first().ok_or_else(none)?;
        let provider = routes.provider(id);
        provider.open();
        match provider.status() {
            Status::Ready => {}
            status => return Err(Refusal::new(Why::NoAi, status.to_string())),
        }
        let estimate =
            provider.assess(request).map_err(|bad| Refusal::new(Why::Bad, bad.to_string()))?;
        Ok((id, estimate.map(|estimate| estimate.min(Rules::LONGEST_DEADLINE))))
    }

    /// A rider's ticket has ended. Work that nobody waits for is dropped, or told to stop.
    pub(super) fn alight(&mut self, rider: AskId, id: JobId) {
        let Some(job) = self.jobs.get_mut(&id) else { return };
        match &job.stage {
            Stage::Queued => {
                job.riders.retain(|other| *other != rider);
                if job.riders.is_empty() {
                    self.remove_job(id);
                }
                self.refuse(rider, Failure::timed_out().refusal());
            }
            Stage::Calling { abandoned, .. } => {
                let has_left = |rider| self.asks.get(rider).is_none_or(|ask| ask.ending.is_some());
                if job.riders.iter().all(has_left) {
                    abandoned.store(true, Ordering::Relaxed);
                    self.joinable.retain(|_, joinable| *joinable != id);
                }
            }
        }
    }

    pub(super) fn run_queues(&mut self) {
        let now = self.time.running;
        for at in 0..self.queues.len() {
            if !self.queues[at].has_waiting() {
                continue;
            }
            let profile = self.settings.routes.provider(ProviderId(at)).profile();
            for (id, refusal) in self.queues[at].shed(&profile, now) {
                self.finish(id, Verdict::Refused(refusal), Service::default());
            }
            while let Some(place) = self.queues[at].start_next(&profile, now) {
                self.start_call(place);
            }
        }
    }

    fn start_call(&mut self, Place { job: id, priority, .. }: Place) {
        let Some(job) = self.jobs.get_mut(&id) else { return };
        let (started, times_out_at) = (self.time.running, job.gives_up_at.saturating_add(GRACE));
        let abandoned = Arc::new(AtomicBool::new(false));
        job.stage = Stage::Calling { started, times_out_at, abandoned: abandoned.clone() };
        let timeout = times_out_at.saturating_sub(started);
        let order = Order { request: job.sent.clone(), priority, started, timeout, abandoned };
        self.effects.push_back(Effect::Start(job.provider, CallId(id), order));
    }

    pub(super) fn fire_timers(&mut self) {
        let due = self.jobs.iter().filter(|(_, job)| job.timer() <= self.time.running);
        for id in due.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.give_up(id);
        }
    }

    fn give_up(&mut self, id: JobId) {
        match self.jobs.get(&id).map(|job| &job.stage) {
            Some(Stage::Calling { abandoned, .. }) => {
                abandoned.store(true, Ordering::Relaxed);
                self.call_ended(CallId(id), Err(Failure::timed_out()));
            }
            _ => self.finish(
                id,
                Verdict::Refused(Failure::timed_out().refusal()),
                Service::default(),
            ),
        }
    }

    fn finish(&mut self, id: JobId, verdict: Verdict, service: Service) {
        let Some(job) = self.remove_job(id) else { return };
        let shared =
            Service { cost: Default::default(), usage: None, joined: true, ..service.clone() };
        let services = std::iter::once(service).chain(std::iter::repeat(shared));
        for (rider, service) in job.riders.into_iter().zip(services) {
            self.serve(rider, verdict.clone(), service);
        }
    }

    fn remove_job(&mut self, id: JobId) -> Option<Job> {
        let job = self.jobs.remove(&id)?;
        self.queues[job.provider.0].remove(id);
        if self.joinable.get(&job.key) == Some(&id) {
            self.joinable.remove(&job.key);
        }
        Some(job)
    }

    fn source(&self, id: ProviderId) -> Source {
        let routes = &self.settings.routes;
        Source { provider: routes.name(id), profile: routes.provider(id).profile() }
    }
}

impl Job {
    fn timer(&self) -> Duration {
        match self.stage {
            Stage::Queued => self.gives_up_at,
            Stage::Calling { times_out_at, .. } => times_out_at,
        }
    }
}
