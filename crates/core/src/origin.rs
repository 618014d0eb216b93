//! Where an ask comes from: its scope, and its place in the run.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::route::Route;
use crate::uses::Use;

/// What each of a scope's asks carries of it.
#[derive(Clone, Debug)]
pub struct ScopeInfo {
    /// Unique within an engine. Two scopes of one name share nothing.
    pub id: u64,
    /// The name in history. It also feeds the draws.
    pub name: String,
    /// The game's name in history.
    pub game: Option<String>,
    /// The seed of every draw.
    pub seed: u64,
    /// How many asks it made in earlier episodes. Draws count from there.
    pub asked_before: u64,
    /// On whose behalf it asks, if not the owner's.
    pub client: Option<String>,
    /// The route of each use, in the order of [`Use::ALL`].
    pub routes: [Arc<Route>; Use::ALL.len()],
}

impl ScopeInfo {
    /// Who answers this use.
    pub fn route(&self, used_for: Use) -> &Arc<Route> {
        &self.routes[used_for as usize]
    }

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

/// A place in a run: a frame, and how many times it had been ticked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "[u64; 3]", into = "[u64; 3]")]
pub(crate) struct Point {
    pub(crate) moment: Moment,
    pub(crate) ticks: u64,
}

impl From<[u64; 3]> for Point {
    fn from([epoch, frame, ticks]: [u64; 3]) -> Self {
        Self { moment: Moment { epoch, frame }, ticks }
    }
}

impl From<Point> for [u64; 3] {
    fn from(Point { moment, ticks }: Point) -> Self {
        [moment.epoch, moment.frame, ticks]
    }
}

/// What ended an ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Via {
    Tick,
    Wait,
    Cancel,
}

/// Who asked what, and when.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) scope: Arc<ScopeInfo>,
    pub(crate) number: u64,
    pub(crate) kind: &'static str,
    pub(crate) used_for: Use,
    pub(crate) agent: Option<Arc<str>>,
    pub(crate) moment: Moment,
    /// On the host's clock.
    pub(crate) at: Duration,
}

impl Origin {
    pub(crate) fn id(&self) -> AskId {
        AskId { scope: self.scope.id, number: self.number }
    }

    pub(crate) fn route(&self) -> &Route {
        self.scope.route(self.used_for)
    }
}
