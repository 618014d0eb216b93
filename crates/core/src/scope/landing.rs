//! The last step of an ask, which needs the game's own floor and so happens outside any lock.

use crate::answer::{By, Decided, How, Pick, Picks};
use crate::message::Ending;
use crate::origin::{AskId, Point, Via};
use crate::request::Questions;

/// An ask that has ended and awaits its floor.
#[derive(Debug)]
#[must_use]
pub struct Landing {
    pub(super) ask: AskId,
    pub(super) at: Point,
    pub(super) via: Via,
    pub(super) legal: Questions,
    pub(super) decided: Decided,
}

impl Landing {
    /// The questions, less the options withdrawn since the ask.
    pub fn legal(&self) -> &Questions {
        &self.legal
    }

    /// Merges in the kind's floor. A replay has the floor's picks already, but its floor is still
    /// run, since that may draw from the game's own generator.
    pub fn with_floor(self, floor: &Picks) -> Ending {
        let Self { ask, at, via, legal, mut decided } = self;
        if decided.how != How::Replayed {
            merge(&mut decided, &legal, floor);
        }
        Ending { ask, at, via, decided, detail: None }
    }
}

fn merge(decided: &mut Decided, legal: &Questions, floor: &Picks) {
    let modelled = std::mem::take(&mut decided.picks);
    for (id, question) in legal.iter() {
        let own = floor.get(id).filter(|pick| pick.is_legal(question));
        let deciders = if decided.by == By::Floor { own } else { modelled.get(id) };
        if deciders.is_none() && decided.object.is_none() && question.lone_option().is_none() {
            decided.filled.push(id.to_owned());
        }
        let unanswerable = || floor.get(id).cloned();
        let pick = deciders.or(own).cloned().or_else(|| Pick::last_resort(question));
        if let Some(pick) = pick.or_else(unanswerable) {
            decided.picks.insert(id, pick);
        }
    }
    // Nothing can be checked against a question that could not be read, so the game's pick stands.
    if !legal.all_readable() {
        for (id, pick) in floor.iter().filter(|(id, _)| legal.get(id).is_none()) {
            decided.picks.insert(id, pick.clone());
        }
    }
}
