//! What follows a call: settling its cost, then an answer, a retry or the next provider.

use std::sync::Arc;
use std::time::Duration;

use super::ask::{Answered, Source};
use super::attempts::{Calling, Stage};
use super::breaker::Gate;
use super::jobs::JobId;
use super::{CallId, Dispatcher, Effect};
use crate::answer::{How, Refusal, Why};
use crate::guard::{Cost, Price, Settlement};
use crate::message::Verdict;
use crate::money::Usd;
use crate::provider::{Failure, Fault, Reply};

const MOST_ATTEMPTS: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(100);

impl<A: Clone> Dispatcher<A> {
    /// Takes the result of an [`Effect::Start`].
    pub fn call_ended(&mut self, call: CallId, result: Result<Reply, Failure>) {
        let (id, now) = (call.job, self.time.running);
        let Some(job) = self.jobs.get_mut(&id).filter(|job| job.call_id(id) == Some(call)) else {
            return;
        };
        let Some(leg) = job.leg.as_mut().filter(|leg| matches!(leg.stage, Stage::Calling(_)))
        else {
            return;
        };
        let Stage::Calling(Calling { started, receipt, .. }) =
            std::mem::replace(&mut leg.stage, Stage::Queued)
        else {
            return;
        };
        let (routes, lane) = (&self.settings.routes, &mut self.lanes[leg.provider.0]);
        let source = Source {
            provider: routes.name(leg.provider),
            profile: routes.provider(leg.provider).profile(),
        };
        lane.queue.remove(id);
        // A quick failure says nothing of how long an answer takes.
        if result.as_ref().err().is_none_or(|failure| failure.fault == Fault::TimedOut) {
            lane.queue.note_timing(now.saturating_sub(started));
        }

        let cost =
            cost_of(&result, source.profile.price, receipt.as_ref().map(|receipt| receipt.bound));
        job.service.cost = job.service.cost.plus(cost);
        if let Some((receipt, bound)) = receipt.zip(leg.bound) {
            lane.bound_percent = lane.bound_percent.max(cost.percent_of(bound));
            self.effects.push_back(Effect::Settle(receipt, Settlement::Cost(cost)));
        }
        if leg.bound.is_none() && cost.usd > Usd::ZERO && lane.stated_cost.replace(cost).is_none() {
            tracing::warn!(
                "{} has no price but charged {}; it now passes the guards",
                source.provider,
                cost.usd
            );
        }
        job.service.tried = Some(source.clone());
        match result {
            Ok(reply) => {
                lane.breaker.note_reply();
                self.take_reply(id, source, reply);
            }
            Err(failure) => {
                lane.breaker.note_failure(&failure, now);
                self.take_failure(id, &failure);
            }
        }
    }

    fn take_reply(&mut self, id: JobId, mut source: Source, reply: Reply) {
        let Some(job) = self.jobs.get_mut(&id) else { return };
        source.profile.mock |= reply.mock;
        let checked = reply
            .object
            .zip(job.asked.prompt())
            .map(|(object, prompt)| prompt.check(&object).map(|()| object));
        let (object, flaw) = match checked.transpose() {
            Ok(object) => (object, reply.flaw),
            Err(flaw) => (None, Some(format!("the chat model's reply is void: {flaw}"))),
        };
        let answered = Arc::new(Answered::new(
            source,
            reply.model,
            &job.asked.questions,
            reply.answers,
            object,
        ));
        (job.service.answered, job.service.usage) = (Some(answered.clone()), reply.usage);

        let opinion = answered.opinion.clone();
        if opinion.beliefs.is_empty() && opinion.object.is_none() {
            let flaw = flaw.unwrap_or_else(|| "the reply holds no usable answer".to_owned());
            return self.give_up_on_provider(id, Refusal::new(Why::Error, flaw));
        }
        std::mem::take(&mut job.wanted_again)
            .into_iter()
            .for_each(|want| self.reuse.remember(want, answered.clone()));
        let note =
            job.refusal.take().map(|refusal| format!("a fallback answered; {}", refusal.message));
        self.finish(id, Verdict::Believed { how: How::Asked, opinion, note });
    }

    fn take_failure(&mut self, id: JobId, failure: &Failure) {
        let (now, awaited) = (self.time.running, self.is_awaited(id));
        let Some(job) = self.jobs.get_mut(&id) else { return };
        let (ends, jitter) = (job.leg_ends(), job.key.jitter());
        let Some(leg) = &mut job.leg else { return };
        let lane = &self.lanes[leg.provider.0];
        let backoff = (FIRST_BACKOFF * (1 << (leg.attempts - 1))).mul_f64(1.0 + jitter);
        let until = now.saturating_add(backoff.max(failure.retry_after.unwrap_or_default()));

        let may_help = matches!(failure.fault, Fault::Transient | Fault::Lost)
            && leg.attempts < MOST_ATTEMPTS
            && !(leg.has_fallback() && failure.retry_after.is_some());
        let in_time = until.saturating_add(lane.queue.typical()) < ends;
        if awaited && may_help && in_time && !matches!(lane.breaker.gate(now), Gate::Shut(_)) {
            leg.stage = Stage::Resting { until };
        } else {
            self.give_up_on_provider(id, failure.refusal());
        }
    }
}

/// Whatever is not known to have cost less is taken to have cost all that was reserved.
fn cost_of(result: &Result<Reply, Failure>, price: Option<Price>, reserved: Option<Cost>) -> Cost {
    let reserved = reserved.unwrap_or_default();
    match result {
        Ok(reply) => {
            let usage = reply.usage.filter(|usage| usage.input_tokens > 0);
            let priced = price.zip(usage).map_or(reserved, |(price, usage)| price.of(usage));
            Cost {
                usd: reply.cost.filter(|stated| *stated > Usd::ZERO).unwrap_or(priced.usd),
                ..priced
            }
        }
        Err(failure) if failure.may_be_billed() => reserved,
        Err(_) => Cost::default(),
    }
}
