//! What a recording is made of.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fingerprint::Fingerprint;
use crate::answer::Decided;
use crate::message::Ending;
use crate::origin::{Origin, Point, ScopeInfo, Via};
use crate::request::{Request, held_bytes};
use crate::time::nanos;

/// One line of a recording.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    #[serde(rename = "s")]
    pub(super) scope: u64,
    pub(super) at: Point,
    #[serde(flatten)]
    pub(super) what: What,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum What {
    Opened {
        name: String,
        seed: u64,
    },
    /// The scope's clock after a tick, in nanoseconds.
    Tick(u64),
    /// A reading of a clock that has yet to be ticked, and so shows real time.
    Clock(u64),
    Asked {
        n: u64,
        kind: String,
        parts: Fingerprint,
        /// Whether the scope refused it at once, which an agent acts on.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        refused: bool,
    },
    Landed {
        n: u64,
        via: Via,
        decided: Box<Decided>,
    },
    /// What the `call`th request for inputs on its frame was given.
    Inputs {
        call: u64,
        given: Value,
    },
}

/// An event as the game's thread leaves it, with the costly part still to do.
#[derive(Debug)]
pub struct Draft {
    event: Event,
    asked: Option<Box<(Request, Option<Arc<str>>)>>,
}

impl Draft {
    fn new(scope: u64, at: Point, what: What) -> Self {
        Self { event: Event { scope, at, what }, asked: None }
    }

    pub(crate) fn opened(scope: &ScopeInfo) -> Self {
        Self::new(
            scope.id,
            Point::default(),
            What::Opened { name: scope.name.clone(), seed: scope.seed },
        )
    }

    pub(crate) fn tick(scope: u64, at: Point, now: Duration) -> Self {
        Self::new(scope, at, What::Tick(nanos(now)))
    }

    pub(crate) fn clock(scope: u64, now: Duration) -> Self {
        Self::new(scope, Point::default(), What::Clock(nanos(now)))
    }

    pub(crate) fn asked(origin: &Origin, at: Point, request: &Request, refused: bool) -> Self {
        let what = What::Asked {
            n: origin.number,
            kind: origin.kind.to_owned(),
            parts: Fingerprint::default(),
            refused,
        };
        Self {
            asked: Some(Box::new((request.clone(), origin.agent.clone()))),
            ..Self::new(origin.scope.id, at, what)
        }
    }

    pub(crate) fn inputs(scope: u64, at: Point, call: u64, given: Value) -> Self {
        Self::new(scope, at, What::Inputs { call, given })
    }

    /// How an ask ended.
    pub fn landed(Ending { ask, at, via, decided, .. }: &Ending) -> Self {
        Self::new(
            ask.scope,
            *at,
            What::Landed { n: ask.number, via: *via, decided: Box::new(decided.clone()) },
        )
    }

    /// Whether it shows that play has begun, which opening a scope or setting its clock does not.
    pub fn is_play(&self) -> bool {
        match self.event.what {
            What::Opened { .. } | What::Clock(_) => false,
            What::Tick(_) => self.event.at.moment.frame > 0 || self.event.at.ticks > 1,
            What::Asked { .. } | What::Landed { .. } | What::Inputs { .. } => true,
        }
    }

    /// Roughly the memory that it holds beyond its own size.
    pub fn size(&self) -> usize {
        self.asked.as_ref().map_or(0, |asked| held_bytes(&asked.0))
    }

    /// Parses and hashes its request, if it has one.
    pub fn finish(mut self) -> Event {
        if let (What::Asked { parts, .. }, Some(asked)) = (&mut self.event.what, self.asked) {
            *parts = Fingerprint::of(&asked.0, asked.1.as_deref());
        }
        self.event
    }
}
