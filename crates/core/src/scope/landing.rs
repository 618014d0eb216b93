//! The last step of an ask, which runs the game's own code and so happens outside any lock.

use serde_json::Value;

use crate::answer::{By, Decided, How, Pick, Picks};
use crate::decision::Decision;
use crate::message::{AskId, Ending};
use crate::replay::{Point, Via};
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
    /// Merges in the kind's floor. Returns what the game is told, and what history is.
    pub fn conclude<D: Decision>(self, decision: &D) -> (Decided<D::Answer>, Ending) {
        let Self { ask, at, via, legal, mut decided } = self;
        // A replay has the floor's picks already. It still runs the floor, which may draw from the
        // game's own generator.
        let floor = decision.floor(&legal);
        if decided.how != How::Replayed {
            merge(&mut decided, &legal, &floor);
        }
        let answer = decision.answer(&decided);
        let detail: Option<Value> = decision.record(&answer);
        (decided.clone().with_answer(answer), Ending { ask, at, via, decided, detail })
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
