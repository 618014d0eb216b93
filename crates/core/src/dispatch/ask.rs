//! What the worker knows of one ask, until both its ticket and its call have ended.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::Time;
use crate::answer::Beliefs;
use crate::guard::Cost;
use crate::message::{Ending, Origin};
use crate::provider::{Profile, Usage};
use crate::record::Record;
use crate::request::ModelRequest;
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
    pub(super) beliefs: Arc<Beliefs>,
}

/// What was done for an ask.
#[derive(Clone, Debug, Default)]
pub(super) struct Service {
    /// The provider called last, if none answered.
    pub(super) tried: Option<Source>,
    pub(super) answered: Option<Arc<Answered>>,
    pub(super) usage: Option<Usage>,
    pub(super) cost: Cost,
    pub(super) joined: bool,
}

pub(super) struct Ask<A> {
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

        let answered = service.answered.as_deref();
        let source = answered.map(|answered| &answered.source).or(service.tried.as_ref());
        let asked_for = source.map(|source| source.profile.model.as_str());
        let model = answered
            .and_then(|answered| answered.model.as_deref())
            .or(asked_for)
            .map(str::to_owned);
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
            frame: ending.frame,
            decided,
            provider: source.map(|source| source.provider.to_string()),
            may_learn: answered.is_some_and(|answered| answered.source.profile.may_learn),
            mock: source.is_some_and(|source| source.profile.mock),
            joined: service.joined,
            cost: service.cost.usd,
            neurons: service.cost.neurons(),
            usage: service.usage,
            request: self.request.map(|sent| Arc::unwrap_or_clone(sent).into_body(asked_for)),
            model,
            answers: answered.map(|answered| Value::Object(answered.answers.clone())),
            detail: ending.detail,
        })
    }
}
