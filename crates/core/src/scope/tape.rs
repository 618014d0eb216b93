//! A scope's part in recording and replaying.

use std::time::Duration;

use serde_json::Value;

use super::Scope;
use crate::message::Moment;
use crate::replay::{Draft, Playback, Replay, Track};

#[derive(Debug, Default)]
pub(super) struct Tape {
    pub(super) mode: Mode,
    /// The frame on which inputs were last asked for, and how often.
    input_calls: (Moment, u64),
}

#[derive(Debug, Default)]
pub(super) enum Mode {
    #[default]
    Off,
    Recording(Vec<Draft>),
    Replaying(Box<Playback>),
}

impl Tape {
    pub(super) fn note(&mut self, draft: impl FnOnce() -> Draft) {
        if let Mode::Recording(drafts) = &mut self.mode {
            drafts.push(draft());
        }
    }

    pub(super) fn playback(&mut self) -> Option<&mut Playback> {
        match &mut self.mode {
            Mode::Replaying(playback) => Some(playback),
            _ => None,
        }
    }
}

impl<T> Scope<T> {
    /// Has a new scope note all that it does, for [`drafts`](Self::drafts).
    pub fn record(&mut self) {
        self.tape.mode = Mode::Recording(vec![Draft::opened(&self.info)]);
    }

    /// Has a new scope take its time and its answers from `track`.
    pub fn play(&mut self, track: Track) {
        self.tape.mode = Mode::Replaying(Playback::new(&self.info.name, track).into());
    }

    /// What it has noted since the last call.
    pub fn drafts(&mut self) -> impl Iterator<Item = Draft> {
        match &mut self.tape.mode {
            Mode::Recording(drafts) => Some(drafts.drain(..)),
            _ => None,
        }
        .into_iter()
        .flatten()
    }

    /// How its replay stands, if it is in one.
    pub fn replay(&mut self) -> Option<Replay> {
        self.tape.playback().map(|playback| playback.status(self.clock.moment))
    }

    /// Notes the inputs that the game was `given`, or in a replay returns those that were noted.
    pub fn inputs(&mut self, given: Option<Value>) -> Option<Value> {
        let (at, (moment, calls)) = (self.clock.point(), self.tape.input_calls);
        let call = if moment == at.moment { calls } else { 0 };
        self.tape.input_calls = (at.moment, call + 1);
        given
            .into_iter()
            .for_each(|given| self.tape.note(|| Draft::inputs(self.info.id, at, call, given)));
        self.tape.playback()?.inputs(at.moment, call)
    }

    /// The scope's own clock: tick time, or the driver's until the first tick.
    pub fn now(&mut self, driver_now: Duration) -> Duration {
        if !self.clock.has_ticked() {
            let recorded = self
                .tape
                .playback()
                .map(|playback| playback.next_clock_reading().unwrap_or_default());
            self.clock.follow(recorded.unwrap_or(driver_now));
            self.tape.note(|| Draft::clock(self.info.id, self.clock.now));
        }
        self.clock.now
    }
}
