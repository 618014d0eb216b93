//! A room's guides: when each thinks, what comes of it, and the log.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use playcall_core::answer::{By, Decided, Why};
use serde::Serialize;
use serde_json::Value;

use super::mind::{GAP, Mind};
use super::moment::{Heard, unnamed};
use super::trial::view_problems;
use super::vocabulary::ArgKind;
use super::{Act, Args, Ask, Button, Certainty, Moment, Ruling, Speech, Trigger, Turn, Vocabulary};
use crate::tidy::clip;
use crate::{Problem, Seat};

/// A wake-up also serves the guides that are due this soon.
const EARLY_BY: Duration = Duration::from_millis(1500);
const HEARD_KEPT: usize = 3;
const LOG_KEPT: usize = 50;

/// What a guide is to do now.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Order {
    /// The guide's seat.
    pub seat: Seat,
    /// Its goal and line.
    #[serde(flatten)]
    pub act: Act,
    /// The line as players read it.
    pub text: Option<String>,
}

/// One decision, as a room's log keeps it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GuideEntry {
    /// When, in milliseconds of tick time.
    pub at: u64,
    /// The guide's seat.
    pub seat: Seat,
    /// Its name.
    pub guide: String,
    /// `local`, `script`, `none` for no decision, or a hosted provider's name; with `+floor` after
    /// an overrule.
    pub provider: String,
    /// The round trip.
    pub ms: u64,
    /// What made it think.
    pub on: Trigger,
    /// What it did.
    #[serde(flatten)]
    pub act: Act,
    /// Why no model decided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Why>,
    /// The cost in Workers AI's neurons.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub neurons: Option<f64>,
    /// The cost in millionths of a dollar.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub micros: Option<u64>,
    /// After an overrule, what the model had chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own: Option<Act>,
    /// How sure the model was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p: Option<Certainty>,
    /// The model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

impl GuideEntry {
    /// The `provider` of a decision.
    pub fn provider_of(decided: &Decided<Ruling>, has_decision: bool, overruled: bool) -> String {
        let name = match (decided.by, &decided.call) {
            (By::Ai, Some(call)) if decided.answer.own.is_some() => call.provider.as_str(),
            (By::Local | By::Understudy, _) if decided.answer.own.is_some() => "local",
            _ => return if has_decision { "script" } else { "none" }.to_owned(),
        };
        format!("{name}{}", if overruled { "+floor" } else { "" })
    }
}

/// Why a view or an ask was not taken.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refused {
    /// No guide has that seat.
    NoGuide,
    /// The ask does not come from a player's seat.
    NoPlayer,
    /// The same ask is open, or has just been answered.
    Repeat,
    /// It is malformed, or not in the vocabulary.
    Bad(Problem),
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoGuide => f.write_str("no guide has that seat"),
            Self::NoPlayer => f.write_str("no player has the seat that asks"),
            Self::Repeat => f.write_str("the same ask is open, or has just been answered"),
            Self::Bad(problem) => problem.fmt(f),
        }
    }
}

impl std::error::Error for Refused {}

/// The guides of one room, told the time and with no engine of their own.
#[derive(Debug)]
pub struct Crew {
    vocabulary: Arc<Vocabulary>,
    /// What guides may say and hear.
    pub speech: Speech,
    /// Whether the room is for kids.
    pub kids: bool,
    minds: BTreeMap<Seat, Mind>,
    players: BTreeMap<Seat, Option<String>>,
    heard: VecDeque<(Seat, Heard)>,
    last_wake: Option<Duration>,
    log: VecDeque<GuideEntry>,
}

impl Crew {
    /// A room with nobody in it.
    pub fn new(vocabulary: Arc<Vocabulary>) -> Self {
        let (minds, players, heard, log) = Default::default();
        Self {
            vocabulary,
            speech: Speech::Lines,
            kids: false,
            minds,
            players,
            heard,
            last_wake: None,
            log,
        }
    }

    /// Seats a guide, and returns its name as players see it.
    pub fn add_guide(&mut self, seat: Seat) -> String {
        self.players.remove(&seat);
        let unused = (0..)
            .find(|position| self.minds.values().all(|mind| mind.position != *position))
            .unwrap_or(0);
        self.vocabulary
            .shown_name(self.minds.entry(seat).or_insert_with(|| Mind::new(unused)).position)
    }

    /// Seats a person, under the name that lines are to use. A model never sees it.
    pub fn add_player(&mut self, seat: Seat, name: Option<&str>) {
        self.minds.remove(&seat);
        self.players.insert(seat, name.map(str::to_owned));
    }

    /// Empties a seat.
    pub fn remove(&mut self, seat: Seat) {
        self.minds.remove(&seat);
        self.players.remove(&seat);
        self.drop_unfit_goals();
    }

    /// Shows a guide the game.
    pub fn see(&mut self, guide: Seat, view: Value, now: Duration) -> Result<(), Refused> {
        let mind = self.minds.get_mut(&guide).ok_or(Refused::NoGuide)?;
        view_problems(&view)
            .into_iter()
            .find(Problem::is_error)
            .map_or(Ok(()), |problem| Err(Refused::Bad(problem)))?;
        mind.see(view, now);
        Ok(())
    }

    /// Passes on a player's ask.
    pub fn ask(&mut self, guide: Seat, ask: Ask, now: Duration) -> Result<(), Refused> {
        let mut moment = self.moment(guide, now).ok_or(Refused::NoGuide)?;
        self.players.contains_key(&ask.from).then_some(()).ok_or(Refused::NoPlayer)?;
        moment.asks.clear();
        let bad = |text: &str| Refused::Bad(Problem::error(&["asks", &clip(&ask.id, 32)], text));
        let known =
            self.vocabulary.asks.get(&ask.id).ok_or_else(|| bad("is not in agents.json"))?;
        moment
            .fits(&known.entry, &ask.args)
            .then_some(())
            .ok_or_else(|| bad("its arguments do not fit"))?;
        let is_new =
            self.minds.get_mut(&guide).is_some_and(|mind| mind.hear_ask(ask, known.leave, now));
        self.drop_unfit_goals();
        is_new.then_some(()).ok_or(Refused::Repeat)
    }

    /// Tells the guides that a member of the party said one of the vocabulary's lines.
    pub fn hear_line(&mut self, from: Seat, line: &str, args: Args) {
        self.hear(from, Heard::Line(line.to_owned(), args));
    }

    /// Tells the guides what a player typed. It reaches a model only with [`Speech::Game`], and never for kids.
    pub fn hear_typed(&mut self, from: Seat, text: &str) {
        if self.speech == Speech::Game && !self.kids {
            self.hear(from, Heard::Typed(clip(text, 280)));
        }
    }

    fn hear(&mut self, from: Seat, heard: Heard) {
        self.heard.push_back((from, heard));
        self.heard.drain(..self.heard.len().saturating_sub(HEARD_KEPT));
    }

    /// The turns to ask a model now. Report each one's result to [`land`](Self::land).
    pub fn wake(&mut self, now: Duration) -> Vec<(Seat, Turn)> {
        self.minds.values_mut().for_each(|mind| mind.forget(now));
        let due_by = |mind: &Mind, by: Duration| {
            mind.wants().filter(|(at, _)| *at <= by && mind.may_call(now))
        };
        let has_rested = self.last_wake.is_none_or(|last| now >= last + GAP);
        if !has_rested || !self.minds.values().any(|mind| due_by(mind, now).is_some()) {
            return Vec::new();
        }
        self.last_wake = Some(now);
        let due = |(seat, mind): (&Seat, &Mind)| {
            let (_, trigger) = due_by(mind, now + EARLY_BY)
                .filter(|(_, on)| *on == Trigger::Ask || !mind.is_carrying(now))?;
            Some((*seat, trigger))
        };
        let due: Vec<_> = self.minds.iter().filter_map(due).collect();
        let start = |(seat, trigger)| {
            let turn = Turn::from(self.moment(seat, now)?);
            self.minds.get_mut(&seat)?.start(trigger, now);
            Some((seat, turn))
        };
        due.into_iter().filter_map(start).collect()
    }

    /// Has the floor answer the asks that no model has got to in four seconds.
    pub fn answer_overdue(&mut self, now: Duration) -> Vec<Order> {
        let overdue = self.minds.iter().filter(|(_, mind)| mind.has_kept_an_ask_waiting(now));
        let seats: Vec<Seat> = overdue.map(|(seat, _)| *seat).collect();
        seats.into_iter().filter_map(|seat| self.decide(seat, Trigger::Ask, None, now)).collect()
    }

    /// Takes a turn's result. The rules are applied to the room as it is now, not as it was.
    pub fn land(&mut self, guide: Seat, decided: &Decided<Ruling>, now: Duration) -> Option<Order> {
        let trigger = self.minds.get_mut(&guide)?.thinking.take()?;
        self.decide(guide, trigger, Some(decided), now)
    }

    fn decide(
        &mut self,
        seat: Seat,
        on: Trigger,
        decided: Option<&Decided<Ruling>>,
        now: Duration,
    ) -> Option<Order> {
        let (moment, mind) = (self.moment(seat, now)?, self.minds.get_mut(&seat)?);
        let own = decided.and_then(|decided| decided.answer.own.as_ref());
        let (mut act, mut overruled) = moment.rule_on(own);
        let was_asked = moment.wanted().is_some_and(|wanted| wanted.goal.is_some());
        if mind.is_carrying(now) && moment.asks.is_empty() {
            let carried = mind.goal(now).map(|carried| (&carried.goal, &carried.args));
            (act, overruled) =
                (None, own.is_some_and(|own| carried != Some((&own.goal, &own.args))));
        }
        mind.close_ask(now);
        act.iter().for_each(|act| mind.carry_out(act, was_asked, now));

        let (guide, call) = (
            self.vocabulary.name(mind.position),
            decided.and_then(|decided| decided.call.as_ref()),
        );
        let player = |seat| self.player(seat);
        let line = |act: &Act| {
            self.vocabulary.line(act.say.as_ref()?, &act.say_args, &guide, &moment.view, &player)
        };
        let order = act.clone().map(|act| Order { seat, text: line(&act), act });
        self.log.push_back(GuideEntry {
            at: now.as_millis() as u64,
            seat,
            guide,
            provider: decided.map_or("script".to_owned(), |decided| {
                GuideEntry::provider_of(decided, act.is_some(), overruled)
            }),
            ms: decided.map_or(0, |decided| decided.ms),
            on,
            act: act.unwrap_or_default(),
            why: decided.map_or(Some(Why::Slow), |decided| decided.why),
            neurons: call.and_then(|call| call.cost.neurons()),
            micros: call.map(|call| call.cost.usd().nanos().div_ceil(1000)),
            own: own.filter(|_| overruled).cloned(),
            p: decided.and_then(|decided| decided.answer.p),
            model: call.map(|call| call.model.clone()),
        });
        self.log.drain(..self.log.len().saturating_sub(LOG_KEPT));
        order
    }

    /// A goal about someone who has declined or left ends at once.
    fn drop_unfit_goals(&mut self) {
        for mind in self.minds.values_mut() {
            let is_unfit = |act: &Act| {
                let declared = act
                    .goal
                    .as_ref()
                    .and_then(|id| self.vocabulary.goals.get(id))
                    .into_iter()
                    .flat_map(|goal| &goal.args);
                let mut seats = declared
                    .filter(|(_, kind)| **kind == ArgKind::Player)
                    .filter_map(|(name, _)| Seat::from_value(act.args.get(name)?));
                seats.any(|seat| {
                    !self.players.contains_key(&seat)
                        || mind.declined().any(|declined| declined == seat)
                })
            };
            if mind.goal(Duration::ZERO).is_some_and(is_unfit) {
                mind.drop_goal();
            }
        }
    }

    fn moment(&self, seat: Seat, now: Duration) -> Option<Moment> {
        let mind = self.minds.get(&seat)?;
        Some(Moment {
            vocabulary: self.vocabulary.clone(),
            seat,
            view: mind.view.clone(),
            asks: mind.ask().cloned().into_iter().collect(),
            players: self.players.keys().copied().collect(),
            declined: mind.declined().collect(),
            quiet: mind.is_quiet(now),
            speech: self.speech,
            kids: self.kids,
            heard: self.heard.iter().cloned().collect(),
            new_here: mind.new_here(now),
            said: mind.said(now),
            turns: mind.turns,
        })
    }

    /// The goal that a guide is on. With none, the game's own script should run.
    pub fn goal(&self, guide: Seat, now: Duration) -> Option<&Act> {
        self.minds.get(&guide)?.goal(now)
    }

    /// The asks that players can press for a guide now.
    pub fn buttons(&self, guide: Seat) -> Vec<Button> {
        let player = |seat| self.player(seat);
        let of = |mind: &Mind| {
            self.vocabulary.buttons(&self.vocabulary.name(mind.position), &mind.view, &player)
        };
        self.minds.get(&guide).map(of).unwrap_or_default()
    }

    /// The names that players gave.
    pub fn player_names(&self) -> impl Iterator<Item = &str> {
        self.players.values().flatten().map(String::as_str)
    }

    fn player(&self, seat: Seat) -> Option<String> {
        Some(self.players.get(&seat)?.clone().unwrap_or_else(|| unnamed(seat)))
    }

    /// The last 50 decisions, oldest first.
    pub fn log(&self) -> impl Iterator<Item = &GuideEntry> {
        self.log.iter()
    }
}
