//! A job's way along its providers: queue, guards and call, then a retry or the next provider.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::breaker::Gate;
use super::jobs::{Job, JobId};
use super::queue::Place;
use super::{Dispatcher, Effect, ProviderId};
use crate::answer::{Refusal, Why};
use crate::guard::{Bill, Cost, Receipt, Settlement};
use crate::message::Verdict;
use crate::provider::{Assessment, Failure, Order, Status};

/// How long after its deadline a call is still listened to, so that its true cost is learned.
const GRACE: Duration = Duration::from_secs(1);

/// Names one attempt, so that the answer to it finds its way back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallId {
    pub(super) job: JobId,
    position: usize,
    attempt: u32,
}

/// A job's time with one provider.
pub(super) struct Leg {
    pub(super) provider: ProviderId,
    /// The provider's position among those that serve the job's use.
    position: usize,
    pub(super) attempts: u32,
    /// Set if a fallback follows, which must be left time of its own.
    ends_at: Option<Duration>,
    /// The most that a call should cost before any raise; `None` if the provider is free.
    pub(super) bound: Option<Cost>,
    pub(super) stage: Stage,
}

pub(super) enum Stage {
    Queued,
    Admitting { until: Duration },
    Calling(Calling),
    Resting { until: Duration },
}

pub(super) struct Calling {
    pub(super) started: Duration,
    times_out_at: Duration,
    pub(super) abandoned: Arc<AtomicBool>,
    pub(super) receipt: Option<Receipt>,
}

impl Leg {
    pub(super) fn has_fallback(&self) -> bool {
        self.ends_at.is_some()
    }
}

impl Job {
    pub(super) fn call_id(&self, job: JobId) -> Option<CallId> {
        self.leg.as_ref().map(|leg| CallId { job, position: leg.position, attempt: leg.attempts })
    }

    /// When an answer from the present provider stops being useful.
    pub(super) fn leg_ends(&self) -> Duration {
        self.leg.as_ref().and_then(|leg| leg.ends_at).unwrap_or(self.useful_until)
    }

    fn timer(&self) -> Option<Duration> {
        let leg = self.leg.as_ref()?;
        Some(match &leg.stage {
            Stage::Queued => leg.ends_at.unwrap_or(self.gives_up_at),
            Stage::Calling(call) => call.times_out_at,
            Stage::Admitting { until } | Stage::Resting { until } => *until,
        })
    }
}

impl<A: Clone> Dispatcher<A> {
    /// When the dispatcher next needs the time, if nothing happens first.
    pub fn next_wake(&self) -> Option<Duration> {
        self.jobs.values().filter_map(Job::timer).min()
    }

    /// Takes the guards' answer to an [`Effect::Admit`].
    pub fn admitted(&mut self, call: CallId, admission: Result<Receipt, Refusal>) {
        let job = self.jobs.get(&call.job).filter(|job| job.call_id(call.job) == Some(call));
        match (job.is_some(), admission) {
            (true, Ok(receipt)) => self.call(call.job, Some(receipt)),
            (true, Err(refusal)) => self.give_up_on_provider(call.job, refusal),
            (false, Ok(receipt)) => {
                self.effects.push_back(Effect::Settle(receipt, Settlement::Unused))
            }
            (false, Err(_)) => {}
        }
    }

    /// Gives up on every call, so that each ticket that has ended gets its record.
    pub fn shut_down(&mut self) {
        for id in self.jobs.keys().copied().collect::<Vec<_>>() {
            self.interrupt(id, Failure::abandoned());
            self.finish(id, Verdict::Refused(Failure::abandoned().refusal()));
        }
    }

    pub(super) fn next_provider(&mut self, id: JobId) {
        let (now, awaited, routes) =
            (self.time.running, self.is_awaited(id), &self.settings.routes);
        let Some(job) = self.jobs.get_mut(&id) else { return };
        let position = job.leg.as_ref().map_or(0, |leg| leg.position + 1);
        let called = routes.called(job.used_for, &job.scope);
        let rest = called.get(position..).filter(|_| awaited);
        let Some([provider, fallbacks @ ..]) = rest else {
            let none = || Refusal::new(Why::NoAi, "the provider is \"none\"");
            let refusal = job.refusal.take().unwrap_or_else(none);
            return self.finish(id, Verdict::Refused(refusal));
        };
        // The time left is split in proportion to the providers' own deadlines.
        let needs =
            |id: &ProviderId| routes.provider(*id).profile().deadline.as_secs_f64().max(0.001);
        let portion =
            needs(provider) / (needs(provider) + fallbacks.iter().map(needs).sum::<f64>());
        let left = job.useful_until.saturating_sub(now);
        let ends_at = (!fallbacks.is_empty()).then(|| now.saturating_add(left.mul_f64(portion)));
        let (provider, stage) = (*provider, Stage::Queued);
        job.leg = Some(Leg { provider, position, attempts: 0, ends_at, bound: None, stage });
        self.enqueue(id);
    }

    pub(super) fn give_up_on_provider(&mut self, id: JobId, mut refusal: Refusal) {
        let Some(job) = self.jobs.get_mut(&id) else { return };
        let Some(leg) = &job.leg else { return };
        self.lanes[leg.provider.0].queue.remove(id);
        if leg.position > 0 || leg.has_fallback() {
            refusal.message =
                format!("{}: {}", self.settings.routes.name(leg.provider), refusal.message);
        }
        // The first choice's reason is the one that the owner can act on.
        match &mut job.refusal {
            Some(first) => first.message += &format!("; then {}", refusal.message),
            None => job.refusal = Some(refusal),
        }
        self.next_provider(id);
    }

    fn enqueue(&mut self, id: JobId) {
        if let Err(refusal) = self.try_to_enqueue(id) {
            self.give_up_on_provider(id, refusal);
        }
    }

    fn try_to_enqueue(&mut self, id: JobId) -> Result<(), Refusal> {
        let Some(job) = self.jobs.get_mut(&id) else { return Ok(()) };
        let useful_until = job.leg_ends();
        let Some(leg) = &mut job.leg else { return Ok(()) };
        let (provider, lane) =
            (self.settings.routes.provider(leg.provider), &mut self.lanes[leg.provider.0]);
        provider.open();
        match provider.status() {
            Status::Ready => {}
            status => return Err(Refusal::new(Why::NoAi, status.to_string())),
        }
        let assessment: Assessment =
            provider.assess(&job.sent).map_err(|bad| Refusal::new(Why::Bad, bad.to_string()))?;
        leg.bound = provider
            .profile()
            .price
            .map(|price| price.of(assessment.most_tokens(&job.sent)))
            .or(lane.stated_cost);

        leg.stage = match lane.breaker.gate(self.time.running) {
            Gate::Open => {
                let (scope, priority, estimate) = (job.scope.id, job.priority, assessment.time);
                lane.queue.push(Place {
                    job: id,
                    party: job.scope.party(),
                    scope,
                    priority,
                    estimate,
                    useful_until,
                });
                Stage::Queued
            }
            // A fallback is better used than waited out.
            Gate::HeldUntil(until, _)
                if !leg.has_fallback() && until + lane.queue.typical() < useful_until =>
            {
                Stage::Resting { until }
            }
            Gate::HeldUntil(_, refusal) | Gate::Shut(refusal) => return Err(refusal),
        };
        Ok(())
    }

    pub(super) fn run_queues(&mut self) {
        let now = self.time.running;
        // A job that leaves one queue may join another, even an earlier one.
        let mut unsettled = true;
        while std::mem::take(&mut unsettled) {
            for at in 0..self.lanes.len() {
                if !self.lanes[at].queue.has_waiting() {
                    continue;
                }
                let profile = self.settings.routes.provider(ProviderId(at)).profile();
                for (id, refusal) in self.lanes[at].queue.shed(&profile, now) {
                    self.give_up_on_provider(id, refusal);
                    unsettled = true;
                }
                while let Some(Place { job, .. }) = self.lanes[at].queue.start_next(&profile, now) {
                    // The breaker may have shut while the job waited.
                    if let Gate::Open = self.lanes[at].breaker.gate(now) {
                        self.attempt(job);
                    } else {
                        self.lanes[at].queue.remove(job);
                        self.enqueue(job);
                        unsettled = true;
                    }
                }
            }
        }
    }

    fn attempt(&mut self, id: JobId) {
        let now = self.time.running;
        let Some(job) = self.jobs.get_mut(&id) else { return };
        // Waiting for the ledger stops in time to say so before the deadline does.
        let left = job.leg_ends().saturating_sub(now);
        let (wait_until, until) = (now + left * 3 / 4, now + left * 7 / 8);
        let Some(leg) = &mut job.leg else { return };
        let lane = &mut self.lanes[leg.provider.0];
        lane.breaker.note_start(now);
        leg.attempts += 1;
        let Some(bound) = leg.bound else { return self.call(id, None) };
        leg.stage = Stage::Admitting { until };
        let (used_for, scope, bound) =
            (job.used_for, job.scope.clone(), bound.times_percent(lane.bound_percent));
        let bill = Bill { used_for, scope, bound, wait_until };
        self.effects.extend(job.call_id(id).map(|call| Effect::Admit(call, bill)));
    }

    fn call(&mut self, id: JobId, receipt: Option<Receipt>) {
        let Some(job) = self.jobs.get_mut(&id) else { return };
        let (Some(call), Some(leg)) = (job.call_id(id), &mut job.leg) else { return };
        let started = self.time.running;
        let times_out_at = leg.ends_at.unwrap_or(job.gives_up_at.saturating_add(GRACE));
        let abandoned = Arc::new(AtomicBool::new(false));
        leg.stage = Stage::Calling(Calling {
            started,
            times_out_at,
            abandoned: abandoned.clone(),
            receipt,
        });
        let (request, timeout) = (job.sent.clone(), times_out_at.saturating_sub(started));
        let order = Order { request, priority: job.priority, started, timeout, abandoned };
        self.effects.push_back(Effect::Start(leg.provider, call, order));
    }

    pub(super) fn fire_timers(&mut self) {
        let now = self.time.running;
        let due = self.jobs.iter().filter(|(_, job)| job.timer().is_some_and(|timer| timer <= now));
        for id in due.map(|(id, _)| *id).collect::<Vec<_>>() {
            match self.jobs.get(&id).and_then(|job| job.leg.as_ref()).map(|leg| &leg.stage) {
                Some(Stage::Resting { .. }) => self.enqueue(id),
                Some(Stage::Admitting { .. }) => {
                    let message =
                        "nothing is spent while the ledger cannot be used: no answer in time";
                    self.give_up_on_provider(id, Refusal::new(Why::Budget, message));
                }
                Some(Stage::Calling(_)) => self.interrupt(id, Failure::timed_out()),
                _ => self.give_up_on_provider(id, Failure::timed_out().refusal()),
            }
        }
    }

    /// Ends a job's call, if it is in one, without waiting for the provider.
    fn interrupt(&mut self, id: JobId, failure: Failure) {
        let Some(job) = self.jobs.get(&id) else { return };
        if let (Some(call), Some(Leg { stage: Stage::Calling(calling), .. })) =
            (job.call_id(id), &job.leg)
        {
            calling.abandoned.store(true, Ordering::Relaxed);
            self.call_ended(call, Err(failure));
        }
    }
}
