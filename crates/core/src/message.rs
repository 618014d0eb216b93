//! What passes between a scope, on the game's thread, and the dispatcher, on the worker.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::answer::{Beliefs, By, CallReport, Decided, How, Refusal};
use crate::decision::{Rules, Use};

use crate::dispatch::Chain;
use crate::replay::{Point, Via};
use crate::request::Request;
use crate::sanitize::Removals;

/// What never changes about a scope.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScopeInfo {
    /// Unique within an engine. Two scopes of one name share nothing.
    pub id: u64,
    /// The name in history. It also feeds the draws.
    pub name: String,
    /// The game's name in history.
    pub game: Option<String>,
    /// The seed of every draw.
    pub seed: u64,
    /// On whose behalf it asks, if not the owner's.
    pub client: Option<String>,
    /// The providers that serve each use, where they are not the engine's.
    pub routes: [Option<Chain>; Use::ALL.len()],
}

impl ScopeInfo {
    /// Equal for scopes that share one turn at a model.
    pub(crate) fn party(&self) -> u64 {
        self.client.as_ref().map_or(self.id, |client| xxh3_64(client.as_bytes()))
    }
}

/// One ask within an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct AskId {
    pub(crate) scope: u64,
    pub(crate) number: u64,
}

/// A frame, and how many times the count had gone backwards before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment {
    pub(crate) epoch: u64,
    pub(crate) frame: u64,
}

/// Who asked what, and when.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) scope: Arc<ScopeInfo>,
    pub(crate) number: u64,
    pub(crate) kind: &'static str,
    pub(crate) agent: Option<Arc<str>>,
    pub(crate) moment: Moment,
    /// On the driver's clock.
    pub(crate) at: Duration,
}

impl Origin {
    pub(crate) fn id(&self) -> AskId {
        AskId { scope: self.scope.id, number: self.number }
    }
}

/// An ask on its way to the worker.
#[derive(Debug)]
pub struct Submission {
    pub(crate) origin: Origin,
    pub(crate) used_for: Use,
    pub(crate) request: Request,
    pub(crate) rules: Rules,
    pub(crate) players: Arc<[String]>,
    /// `None` if the scope has refused the ask already, and only its record is wanted.
    pub(crate) time: Option<TimeAllowed>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeAllowed {
    /// When the answer is expected to stop being useful. For a deadline in frames it is a guess.
    pub(crate) useful: Duration,
    /// When to give up in any case.
    pub(crate) longest: Duration,
}

impl Submission {
    /// The ask's number within its scope.
    pub fn number(&self) -> u64 {
        self.origin.number
    }
}

/// What the worker made of an ask.
#[derive(Debug)]
pub struct Outcome {
    pub(crate) number: u64,
    pub(crate) verdict: Verdict,
    pub(crate) removals: Removals,
    pub(crate) took: Duration,
    pub(crate) call: Option<CallReport>,
}

impl Outcome {
    pub(crate) fn is_late_reply(&self, within: Duration) -> bool {
        matches!(self.verdict, Verdict::Believed { .. }) && self.took > within
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Verdict {
    Believed { how: How, opinion: Arc<Opinion>, note: Option<String> },
    NoQuestion,
    Refused(Refusal),
}

/// A usable reply.
#[derive(Debug)]
pub(crate) struct Opinion {
    pub(crate) by: By,
    pub(crate) from_small_model: bool,
    pub(crate) beliefs: Beliefs,
    pub(crate) object: Option<Value>,
}

/// How a ticket ended, on its way to the worker for the record.
#[derive(Debug)]
pub struct Ending {
    pub(crate) ask: AskId,
    pub(crate) at: Point,
    pub(crate) via: Via,
    pub(crate) decided: Decided,
    pub(crate) detail: Option<Value>,
}
