//! What the worker knows of one ask, until both its ticket and its call have ended.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::Time;
use crate::answer::{Beliefs, CallReport};
use crate::guard::Cost;
use crate::message::{Ending, Opinion, Origin};
use crate::provider::{Profile, Usage};
use crate::record::Record;
use crate::request::{ModelRequest, Questions};
use crate::sanitize::Removals;
use crate::time::millis;

/// A provider, as a record names it.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub(super) provider: Arc<str>,
    pub(super) profile: Profile,
}

/// A reply, shared by the asks that joined its call or reuse it.
#[derive(Debug)]
pub(super) struct Answered {
    pub(super) source: Source,
    /// The exact model, if the reply names it.
    pub(super) model: Option<String>,
    pub(super) answers: Map<String, Value>,
    pub(super) opinion: Arc<Opinion>,
}

impl Answered {
    pub(super) fn new(
        source: Source,
        model: Option<String>,
        asked: &Questions,
        answers: Map<String, Value>,
        object: Option<Value>,
    ) -> Self {
        let (by, from_small_model) = (source.profile.by, source.profile.small);
        let opinion =
            Opinion { by, from_small_model, beliefs: Beliefs::read(asked, &answers), object };
        Self { source, model, answers, opinion: Arc::new(opinion) }
    }
}

/// What was done for an ask.
#[derive(Clone, Debug, Default)]
pub(super) struct Service {
    /// The provider called last.
    pub(super) tried: Option<Source>,
    pub(super) answered: Option<Arc<Answered>>,
    pub(super) usage: Option<Usage>,
    pub(super) cost: Cost,
    pub(super) joined: bool,
}

impl Service {
    pub(super) fn report(&self) -> Option<CallReport> {
        let source = self.source()?;
        let exact = self.answer().and_then(|answered| answered.model.clone());
        let model = exact.unwrap_or_else(|| source.profile.model.clone());
        Some(CallReport {
            provider: source.provider.to_string(),
            model,
            usage: self.usage,
            cost: self.cost,
        })
    }

    fn source(&self) -> Option<&Source> {
        self.tried.as_ref().or(self.answered.as_ref().map(|answered| &answered.source))
    }

    /// The last provider's reply. An earlier one's, which was unusable, does not count.
    fn answer(&self) -> Option<&Answered> {
        let provider = &self.source()?.provider;
        self.answered.as_deref().filter(|answered| answered.source.provider == *provider)
    }
}

pub(super) struct Ask<A> {
    pub(super) keeps_request: bool,
    pub(super) origin: Origin,
    pub(super) reply_to: A,
    pub(super) request: Option<Arc<ModelRequest>>,
    pub(super) removals: Removals,
    pub(super) progress: Progress,
    pub(super) ending: Option<Ending>,
}

pub(super) enum Progress {
    Riding(super::JobId),
    Served(Service),
}

impl<A> Ask<A> {
    pub(super) fn is_complete(&self) -> bool {
        self.ending.is_some() && matches!(self.progress, Progress::Served(_))
    }

    pub(super) fn into_record(self, run: &str, time: Time) -> Option<Record> {
        let (Some(ending), Progress::Served(service)) = (self.ending, self.progress) else {
            return None;
        };
        let mut decided = ending.decided;
        // A ticket that ended before its outcome came was never told these.
        decided.dropped = self.removals.dropped.into_iter().collect();
        decided.redacted = self.removals.redacted.into_iter().collect();

        // An understudy that answered alone is known only to the scope.
        let own_call = decided.call.take();

        let (source, answered) = (service.source(), service.answer());
        let asked_for = source.map(|source| source.profile.model.as_str());
        let (provider, model) =
            service.report().or(own_call).map(|report| (report.provider, report.model)).unzip();
        let request = self.request.filter(|_| self.keeps_request);
        let read_briefs = |sent: &&Arc<ModelRequest>| {
            !sent.briefs.is_empty() && source.is_some_and(|s| s.profile.small)
        };
        let briefs =
            request.as_ref().filter(read_briefs).map(|sent| serde_json::json!(sent.briefs));
        let Origin { scope, number, kind, agent, moment, .. } = self.origin;
        Some(Record {
            v: Record::VERSION,
            at_ms: millis(time.utc),
            game: scope.game.clone(),
            run: run.to_owned(),
            scope: scope.name.clone(),
            seed: scope.seed,
            n: number,
            kind: kind.to_owned(),
            agent: agent.as_deref().map(str::to_owned),
            asked_frame: moment.frame,
            frame: ending.at.moment.frame,
            decided,
            provider,
            may_learn: answered.is_some_and(|answered| answered.source.profile.may_learn),
            mock: answered
                .map(|answered| &answered.source)
                .or(source)
                .is_some_and(|s| s.profile.mock),
            joined: service.joined,
            cost: service.cost.usd,
            neurons: service.cost.neurons(),
            usage: service.usage,
            briefs,
            request: request.map(|sent| Arc::unwrap_or_clone(sent).into_body(asked_for)),
            model,
            answers: answered.map(|answered| Value::Object(answered.answers.clone())),
            detail: ending.detail,
        })
    }
}
