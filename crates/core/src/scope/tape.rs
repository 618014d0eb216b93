//! A scope's part in recording and replaying.

use serde_json::Value;

use crate::origin::{Moment, Point};
use crate::replay::{Draft, Playback};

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

    /// What has been noted and not yet taken, if it is recording.
    pub(super) fn drafts(&mut self) -> Option<&mut Vec<Draft>> {
        match &mut self.mode {
            Mode::Recording(drafts) => Some(drafts),
            _ => None,
        }
    }

    pub(super) fn playback(&mut self) -> Option<&mut Playback> {
        match &mut self.mode {
            Mode::Replaying(playback) => Some(playback),
            _ => None,
        }
    }

    /// Notes the inputs that the game was `given`, or in a replay returns those that were noted.
    pub(super) fn inputs(&mut self, scope: u64, at: Point, given: Option<Value>) -> Option<Value> {
        let (moment, calls) = self.input_calls;
        let call = if moment == at.moment { calls } else { 0 };
        self.input_calls = (at.moment, call + 1);
        if let Some(given) = given {
            self.note(|| Draft::inputs(scope, at, call, given));
        }
        self.playback()?.inputs(at.moment, call)
    }
}
