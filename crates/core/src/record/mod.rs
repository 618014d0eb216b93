//! One decision, as history keeps it.

mod filter;

pub use filter::{Filter, WantedPick};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::answer::{Decided, Picks, Rule};
use crate::cost::Usage;
use crate::money::Usd;

/// One line of history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The version of this shape.
    pub v: u32,
    /// When it was recorded, in milliseconds since 1970 UTC.
    pub at_ms: u64,
    /// The game's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    /// The same for all the decisions of one engine.
    pub run: String,
    /// The scope's name.
    pub scope: String,
    /// The scope's seed.
    pub seed: u64,
    /// The ask's number within its scope, from 1.
    pub n: u64,
    /// The kind of decision.
    pub kind: String,
    /// The agent that asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The frame of the ask.
    pub asked_frame: u64,
    /// The frame on which the answer landed.
    pub frame: u64,
    /// What the game was told.
    #[serde(flatten)]
    pub decided: Decided,
    /// The picks of the game's own script, where it gave legal ones.
    #[serde(default, skip_serializing_if = "Picks::is_empty")]
    pub floor: Picks,
    /// How likely each pick was under the rules that made it: 1, unless it was drawn.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub chance: IndexMap<String, f64>,
    /// The rules that made a pick other than the favourite, by question.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub changed_by: IndexMap<String, Vec<Rule>>,
    /// The options that the game withdrew after asking, by question.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub withdrawn: IndexMap<String, Vec<String>>,
    /// The provider that was called, or whose reply was reused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    /// That provider's model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Whether the model's terms allow training on `answers`.
    pub may_learn: bool,
    /// Whether `answers` was made up by a simulated model.
    pub mock: bool,
    /// Whether it shared the call of an identical ask, which carries the cost.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub joined: bool,
    /// The cost, written in billionths of a dollar.
    #[serde(rename = "nano_usd")]
    pub cost: Usd,
    /// The cost in Workers AI's neurons.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub neurons: Option<f64>,
    /// The tokens used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// The request as the model saw it, or would have. Absent if it could not be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<Value>,
    /// The request's sanitized facts, which only understudies read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facts: Option<Value>,
    /// The compact forms that a small model read in place of the request, by question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub briefs: Option<Value>,
    /// The model's answers as they came, even if too late to be used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Value>,
    /// What the kind chose to keep.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Value>,
}

impl Record {
    /// The version that this release writes, and the newest that it reads.
    pub const VERSION: u32 = 1;

    /// Whether any pick is not the script's. Scores are compared by their nearest levels.
    pub fn differs_from_the_floor(&self) -> bool {
        self.floor.iter().any(|(id, scripts)| {
            self.decided.picks.get(id).is_some_and(|pick| pick.outcome() != scripts.outcome())
        })
    }
}
