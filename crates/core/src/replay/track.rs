//! A recording, sorted by scope and indexed for playing back.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use serde_json::Value;

use super::event::{Event, What};
use super::fingerprint::Fingerprint;
use crate::answer::Decided;
use crate::origin::{Moment, Point, Via};

/// All that one scope did.
#[derive(Debug, Default)]
pub struct Track {
    /// `None` for the stand-in of a scope that the recording lacks.
    pub(super) opened: Option<(String, u64)>,
    pub(super) times: BTreeMap<Point, Duration>,
    pub(super) clock_readings: VecDeque<Duration>,
    pub(super) asks: BTreeMap<u64, Asked>,
    pub(super) landings: BTreeMap<u64, Landed>,
    pub(super) inputs: BTreeMap<(Moment, u64), Value>,
    pub(super) end: Moment,
}

#[derive(Debug)]
pub(super) struct Asked {
    pub(super) moment: Moment,
    pub(super) kind: String,
    pub(super) parts: Fingerprint,
    pub(super) refused: bool,
}

#[derive(Debug)]
pub(super) struct Landed {
    pub(super) at: Point,
    pub(super) via: Via,
    pub(super) decided: Box<Decided>,
}

impl Track {
    /// The seed that the scope had.
    pub fn seed(&self) -> Option<u64> {
        self.opened.as_ref().map(|(_, seed)| *seed)
    }
}

/// The tracks of a recording that no scope has taken yet.
#[derive(Debug, Default)]
pub struct Tracks(BTreeMap<u64, Track>);

impl Tracks {
    /// Takes the recording's next event.
    pub fn add(&mut self, Event { scope, at, what }: Event) {
        let track = self.0.entry(scope).or_default();
        track.end = track.end.max(at.moment);
        match what {
            What::Opened { name, seed } => track.opened = Some((name, seed)),
            What::Tick(nanos) => _ = track.times.insert(at, Duration::from_nanos(nanos)),
            What::Clock(nanos) => track.clock_readings.push_back(Duration::from_nanos(nanos)),
            What::Asked { n, kind, parts, refused } => {
                _ = track.asks.insert(n, Asked { moment: at.moment, kind, parts, refused })
            }
            What::Landed { n, via, decided } => {
                _ = track.landings.insert(n, Landed { at, via, decided })
            }
            What::Inputs { call, given } => _ = track.inputs.insert((at.moment, call), given),
        }
    }

    /// The track of the earliest scope of this name. With none, any ask is a divergence.
    pub fn take(&mut self, name: &str) -> Track {
        let is_named =
            |_: &u64, track: &mut Track| track.opened.as_ref().is_some_and(|(own, _)| own == name);
        self.0.extract_if(.., is_named).next().map(|(_, track)| track).unwrap_or_default()
    }
}
