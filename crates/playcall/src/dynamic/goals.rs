//! Goal choice in JSON. A model sees goals as letters, and the caller knows them by id and place.

use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::ticket::Claim;
use crate::goals::{Goal, GoalChoice, GoalStyle};
use crate::{Explanation, State, Ticket};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GoalsFields {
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
    #[serde(default)]
    facts: Value,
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

impl GoalsFields {
    pub(super) fn about(self, state: State) -> GoalChoice<Listed> {
        let style = self.focus.into_iter().fold(GoalStyle::new(self.question), GoalStyle::focus);
        let style = self.travel.into_iter().fold(style, GoalStyle::travel);
        let style = self.margin.into_iter().fold(style, GoalStyle::margin);
        let style = self.failure_penalty.into_iter().fold(style, GoalStyle::failure_penalty);
        let style = self.give_up_at.into_iter().fold(style, GoalStyle::give_up_at);
        let goal = |(index, fields): (usize, GoalFields)| {
            let GoalFields { id, distance, words, failures, lore, facts } = fields;
            let goal = Goal::new(Listed { id, index }, distance.unwrap_or(f64::INFINITY), words);
            lore.into_iter().fold(goal.failures(failures).facts(&facts), Goal::lore)
        };
        style.choice_about(state, self.goals.into_iter().enumerate().map(goal))
    }
}

pub(super) struct Shortlist(Vec<(&'static str, Listed)>);

struct GoalClaim {
    ticket: Ticket<Option<Listed>>,
    shortlist: Shortlist,
}

impl Shortlist {
    pub(super) fn of(choice: &GoalChoice<Listed>) -> Self {
        Self(choice.shortlist().map(|(letter, listed)| (letter, listed.clone())).collect())
    }

    pub(super) fn explained(&self, explanation: &Explanation) -> Value {
        let mut explained = json!(explanation);
        explained["offered"] = self.0.iter().map(|(_, listed)| listed.index).collect();
        explained
    }

    pub(super) fn claim(self, ticket: Ticket<Option<Listed>>) -> impl Claim {
        GoalClaim { ticket, shortlist: self }
    }
}

impl Claim for GoalClaim {
    fn poll(&self) -> Option<Value> {
        let decided = self.ticket.poll()?;
        let (mut result, chosen) = (json!(decided), decided.answer.as_ref());
        result["goal"] = json!(chosen);
        result["index"] = json!(chosen.map(|listed| listed.index));
        result["offered"] = self.shortlist.0.iter().map(|(_, listed)| listed.index).collect();
        Some(result)
    }

    fn wait_at_most(&self, time: Duration) {
        self.ticket.wait_at_most(time);
    }

    fn cancel(&self) {
        self.ticket.cancel();
    }

    fn withdraw(&self, question: &str, id: &str) -> bool {
        let as_json = serde_json::from_str::<Value>(id).ok();
        let is_it =
            |(_, listed): &&(_, Listed)| listed.id == id || Some(&listed.id) == as_json.as_ref();
        self.shortlist
            .0
            .iter()
            .find(is_it)
            .is_some_and(|(letter, _)| self.ticket.withdraw(question, letter))
    }
}
