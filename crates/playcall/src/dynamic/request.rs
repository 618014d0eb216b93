//! A request of any kind, read from JSON.

use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::ticket::{Claim, Fields};
use super::{Error, convert, read};
use crate::goals::{Goal, GoalChoice, GoalStyle};
use crate::{
    Decision, Engine, Picks, Priority, Questions, Request, Rules, State, Untyped, Use, WithRules,
};

pub(super) enum Asking {
    Untyped(WithRules<Untyped>),
    Goals(WithRules<GoalChoice<Listed>>),
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Untyped,
    Goals,
}

impl Asking {
    pub(super) fn read(state: &str, request: &str) -> Result<Self, Error> {
        let mut fields: Map<String, Value> = read("request", request)?;
        let mut take = |name| fields.swap_remove(name).unwrap_or_default();
        let kind: Option<Kind> = convert("kind", take("kind"))?;
        let rules: Option<RuleFields> = convert("rules", take("rules"))?;
        let (state, rules) = (State::from_json(state), rules.unwrap_or_default().into());
        Ok(match kind.unwrap_or_default() {
            Kind::Untyped => Self::Untyped(
                convert::<UntypedFields>("request", fields.into())?.about(state).with(rules),
            ),
            Kind::Goals => Self::Goals(
                convert::<GoalsFields>("request", fields.into())?.about(state).with(rules),
            ),
        })
    }

    /// The use that it asks of, and its deadline.
    pub(super) fn needs(&self, engine: &Engine) -> (Use, Duration) {
        match self {
            Self::Untyped(decision) => (Untyped::USE, engine.deadline_of(decision)),
            Self::Goals(decision) => (GoalChoice::<Listed>::USE, engine.deadline_of(decision)),
        }
    }

    pub(super) fn ask(self, engine: &Engine, rules: Rules) -> Box<dyn Claim> {
        match self {
            Self::Untyped(decision) => Box::new(engine.ask(decision.with(rules))),
            Self::Goals(decision) => Box::new(engine.ask(decision.with(rules))),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UntypedFields {
    questions: Value,
    floor: Option<Map<String, Value>>,
}

impl UntypedFields {
    fn about(self, state: State) -> Untyped {
        let floor = Picks::from_value(&self.floor.unwrap_or_default().into());
        Untyped::from(Request::new(state, Questions::from_value(&self.questions))).or(floor)
    }
}

impl Fields for () {
    fn fields(&self) -> Value {
        Value::Null
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GoalsFields {
    question: String,
    goals: Vec<GoalFields>,
    focus: Option<String>,
    travel: Option<String>,
    margin: Option<f64>,
    failure_penalty: Option<f64>,
    give_up_at: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GoalFields {
    id: Value,
    /// `null` if it cannot be reached, since JSON has no infinity. It may not be left out.
    #[serde(deserialize_with = "Option::deserialize")]
    distance: Option<f64>,
    words: String,
    #[serde(default)]
    failures: u32,
    lore: Option<String>,
}

/// A goal's identity, and its place in the caller's list.
#[derive(Clone)]
pub(super) struct Listed {
    id: Value,
    index: usize,
}

/// Reuse goes by this, so the place is left out.
impl Serialize for Listed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.id.serialize(serializer)
    }
}

impl Fields for Option<Listed> {
    fn fields(&self) -> Value {
        let (goal, index) = self.as_ref().map(|listed| (&listed.id, listed.index)).unzip();
        json!({"goal": goal, "index": index})
    }
}

impl GoalsFields {
    fn about(self, state: State) -> GoalChoice<Listed> {
        let style = self.focus.into_iter().fold(GoalStyle::new(self.question), GoalStyle::focus);
        let style = self.travel.into_iter().fold(style, GoalStyle::travel);
        let style = self.margin.into_iter().fold(style, GoalStyle::margin);
        let style = self.failure_penalty.into_iter().fold(style, GoalStyle::failure_penalty);
        let style = self.give_up_at.into_iter().fold(style, GoalStyle::give_up_at);
        let goal = |(index, fields): (usize, GoalFields)| {
            let GoalFields { id, distance, words, failures, lore } = fields;
            let goal = Goal::new(Listed { id, index }, distance.unwrap_or(f64::INFINITY), words);
            lore.into_iter().fold(goal.failures(failures), Goal::lore)
        };
        style.choice_about(state, self.goals.into_iter().enumerate().map(goal))
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleFields {
    within_ms: Option<u64>,
    within_frames: Option<u64>,
    priority: Option<Priority>,
    sample: Option<bool>,
    least_probability: Option<f64>,
    least_from_small_model: Option<f64>,
    shuffle: Option<bool>,
    reuse_for_frames: Option<u64>,
}

impl From<RuleFields> for Rules {
    fn from(given: RuleFields) -> Self {
        let rules = match given.sample {
            Some(true) => Self::new().sample(),
            Some(false) => Self::new().likeliest(),
            None => Self::new(),
        };
        let rules =
            given.within_ms.map(Duration::from_millis).into_iter().fold(rules, Self::within);
        let rules = given.within_frames.into_iter().fold(rules, Self::within_frames);
        let rules = given.priority.into_iter().fold(rules, Self::priority);
        let rules = given.least_probability.into_iter().fold(rules, Self::least_probability);
        let rules =
            given.least_from_small_model.into_iter().fold(rules, Self::least_from_small_model);
        let rules = given.shuffle.into_iter().fold(rules, Self::shuffle);
        given.reuse_for_frames.into_iter().fold(rules, Self::reuse_for_frames)
    }
}
