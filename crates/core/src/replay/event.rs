//! What a recording is made of.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fingerprint::Fingerprint;
use crate::answer::Decided;
use crate::message::{Ending, Moment, ScopeInfo};
use crate::request::Request;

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

    pub(crate) fn asked(origin: &crate::message::Origin, at: Point, request: &Request) -> Self {
        let what = What::Asked {
            n: origin.number,
            kind: origin.kind.to_owned(),
            parts: Fingerprint::default(),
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

    /// Roughly the memory that it holds beyond its own size.
    pub fn size(&self) -> usize {
        self.asked.as_ref().map_or(0, |asked| asked.0.size())
    }

    /// Parses and hashes its request, if it has one.
    pub fn finish(mut self) -> Event {
        if let (What::Asked { parts, .. }, Some(asked)) = (&mut self.event.what, self.asked) {
            *parts = Fingerprint::of(&asked.0, asked.1.as_deref());
        }
        self.event
    }
}

fn nanos(time: Duration) -> u64 {
    u64::try_from(time.as_nanos()).unwrap_or(u64::MAX)
}
