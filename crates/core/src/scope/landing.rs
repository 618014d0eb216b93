//! The last step of an ask, which needs the game's own floor and so happens outside any lock.

use crate::answer::picking::{Picker, Picking};
use crate::answer::{Belief, By, CallReport, Decided, How, Pick, Picks, Refusal, Why};
use crate::cost::Cost;
use crate::draw::{Draws, Purpose};
use crate::message::Ending;
use crate::origin::{Origin, Point, Via};
use crate::request::{Bias, Question, Questions, Reading};
use crate::rules::Rules;
use crate::understudy::{Correction, Situation};

/// An ask that has ended and awaits its floor.
#[derive(Debug)]
#[must_use]
pub struct Landing {
    pub(super) terms: Terms,
    pub(super) at: Point,
    pub(super) via: Via,
    pub(super) decided: Decided,
    /// What a practised understudy is to read, if one is to follow the floor.
    pub(super) reading: Option<Reading>,
    pub(super) was_settled: bool,
}

/// What its picks are made under.
#[derive(Debug)]
pub(super) struct Terms {
    pub(super) origin: Origin,
    pub(super) rules: Rules,
    pub(super) biases: Vec<Bias>,
    pub(super) legal: Questions,
    pub(super) current: Option<Picks>,
    /// The frame of the landing, in a scope that ticks.
    pub(super) frame: Option<u64>,
}

impl Landing {
    /// The questions, less the options withdrawn since the ask.
    pub fn legal(&self) -> &Questions {
        &self.terms.legal
    }

    /// Merges in the kind's floor. A replay has the floor's picks already, but its floor is still
    /// run, since that may draw from the game's own generator.
    pub fn with_floor(self, floor: &Picks) -> Ending {
        let Self { terms, at, via, mut decided, reading, was_settled } = self;
        if let Some(reading) = &reading {
            terms.correct(&mut decided, floor, reading);
        }
        if decided.how != How::Replayed {
            terms.merge(&mut decided, floor);
        }
        let was_corrected = reading.is_some() && decided.by == By::Understudy;
        let ask = terms.origin.id();
        Ending { ask, at, via, decided, detail: None, was_settled, was_corrected }
    }
}

impl Terms {
    /// Has the route's practised understudy answer each question that it can.
    fn correct(&self, decided: &mut Decided, floor: &Picks, reading: &Reading) {
        let Origin { kind, used_for, agent, .. } = &self.origin;
        let route = self.origin.route();
        let Some(named) = route.last().or(route.first()) else { return };
        let Some(understudy) = named.practised() else { return };
        let (mut model, mut causes) = (None, Vec::new());
        for (id, question) in self.legal.iter() {
            let own = floor.get(id).filter(|pick| pick.is_legal(question)).cloned();
            let own = own.or_else(|| Pick::last_resort(question));
            let Some(own) = own.filter(|_| question.lone_option().is_none()) else { continue };
            let script = own.place(question).unwrap_or_default();
            let (used_for, agent, frame) = (*used_for, agent.as_deref(), self.frame);
            let situation =
                Situation { kind, used_for, agent, frame, id, question, reading, script };
            let correction = understudy.correct(&situation);
            let pick = match &correction {
                Ok(correction) => self.pick(&situation, correction, own, decided),
                Err(cause) => Err(cause.clone()),
            };
            let picked = pick.as_ref().ok().and_then(|pick| pick.place(question));
            understudy.hear(&situation, correction.as_ref().ok(), picked.unwrap_or(script));
            match pick {
                Ok(pick) => {
                    decided.picks.insert(id, pick);
                    model = correction.ok().map(|correction| correction.model);
                }
                Err(cause) => causes.push(cause),
            }
        }
        if model.is_some() {
            decided.by = By::Understudy;
        }
        // Behind a model, the result goes on saying why that gave no answer.
        if decided.why.is_some() {
            return;
        }
        decided.message = (!causes.is_empty()).then(|| causes.join("; "));
        match model {
            Some(model) => {
                let (provider, model) = (named.name.to_string(), model.to_string());
                let cost = Cost::default();
                decided.call = Some(CallReport { provider, model, usage: None, cost });
            }
            None if causes.is_empty() => decided.how = How::NoQuestion,
            None => (decided.how, decided.why) = (How::Default, Some(Why::Unsure)),
        }
    }

    /// Also shows the probabilities in `decided`.
    fn pick(
        &self,
        &Situation { id, question, script, .. }: &Situation,
        correction: &Correction,
        floors: Pick,
        decided: &mut Decided,
    ) -> Result<Pick, String> {
        let belief = Belief::Spread(correction.probabilities.clone());
        decided.p.0.extend(belief.shown(question).map(|p| (id.to_owned(), p)));
        let rules = match correction.picking {
            Picking::Script => Rules::new(),
            _ => self.rules,
        };
        let rules = Rules { skill: self.rules.skill.or(correction.skill), ..rules };
        let pick = self
            .picker(id, question, &rules)
            .pick(&belief, correction.picking, || self.draw(id))
            .map_err(|Refusal { message, .. }| format!("{id}: {message}"))?;
        // The floor's score may lie between two levels.
        let is_the_floors =
            correction.picking != Picking::AsAModel && pick.place(question) == Some(script);
        Ok(if is_the_floors { floors } else { pick })
    }

    fn merge(&self, decided: &mut Decided, floor: &Picks) {
        let modelled = std::mem::take(&mut decided.picks);
        for (id, question) in self.legal.iter() {
            let own = floor.get(id).filter(|pick| pick.is_legal(question));
            let models = modelled.get(id).filter(|_| decided.by != By::Floor);
            let deciders = if decided.by == By::Floor { own } else { models };
            if deciders.is_none() && decided.object.is_none() && question.lone_option().is_none() {
                decided.filled.push(id.to_owned());
            }
            let scripts = || {
                let pick = own.cloned().or_else(|| Pick::last_resort(question))?;
                Some(self.picker(id, question, &self.rules).keep(&pick, || self.draw(id)))
            };
            let unanswerable = || floor.get(id).cloned();
            if let Some(pick) = models.cloned().or_else(scripts).or_else(unanswerable) {
                decided.picks.insert(id, pick);
            }
        }
        // Nothing can be checked against a question that could not be read, so the game's pick
        // stands.
        if !self.legal.all_readable() {
            for (id, pick) in floor.iter().filter(|(id, _)| self.legal.get(id).is_none()) {
                decided.picks.insert(id, pick.clone());
            }
        }
    }

    fn picker<'a>(&'a self, id: &'a str, legal: &'a Question, rules: &'a Rules) -> Picker<'a> {
        let current = self.current.as_ref().and_then(|picks| picks.get(id));
        Picker { rules, biases: &self.biases, id, asked: legal, legal, current }
    }

    fn draw(&self, id: &str) -> f64 {
        Draws::new(&self.origin.scope, self.origin.number, id, Purpose::Sample).unit()
    }
}
