//! What passes between a game and the *runner* that plays it many times: `practice` or `compare`.
//!
//! The game says [`Hello`]. The runner then sends a [`Batch`] whenever the last has been played, and
//! the game reports each episode as [`Event`]s. Closing the connection tells it to stop.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::understudy::Situation;
use crate::uses::Use;

/// The variable in which `practice` gives a game its address and a token, with a space between.
pub const PRACTICE_VARIABLE: &str = "PLAYCALL_PRACTICE";
/// The same for `compare`.
pub const COMPARE_VARIABLE: &str = "PLAYCALL_COMPARE";

/// A game's first message. Its shape never changes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    /// The version of the other messages.
    pub version: u32,
    /// The token that it was given.
    pub token: String,
}

impl Hello {
    /// The version that this release speaks.
    pub const VERSION: u32 = 1;
}

/// Episodes to play.
#[derive(Debug, Serialize, Deserialize)]
pub struct Batch {
    /// Who plays them, unless that is as before.
    pub lineup: Option<Lineup>,
    /// One for each.
    pub seeds: Vec<u64>,
}

/// Who answers in a practice. An understudy is the contents of its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lineup {
    /// Which questions are practised. With none, all are.
    pub only: Vec<Only>,
    /// Who answers those.
    pub player: Player,
    /// Who answers the rest, where the floor would.
    pub against: Option<Vec<u8>>,
    /// Whether each decision is reported in full, and not only counted.
    pub reports_decisions: bool,
}

/// Who answers the questions that are practised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Player {
    /// The floor.
    Script,
    /// This understudy, by a draw to which no rule applies.
    Learning(Vec<u8>),
    /// This understudy, as it would in a shipped game.
    Shipped(Vec<u8>),
}

/// A part of a game's decisions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Only {
    /// Those of the kind, or of the question, with this name.
    Named(String),
    /// Those of the agents whose names start so.
    Agents(String),
}

impl Only {
    /// Whether a question is in any of these parts, or in the whole if there are none. A guide's
    /// never is, nor is chat review's.
    pub fn any_holds(parts: &[Self], situation: &Situation) -> bool {
        let holds = |part: &Self| match part {
            Self::Named(name) => situation.kind == name || situation.id == name,
            Self::Agents(prefix) => situation.agent.is_some_and(|agent| agent.starts_with(prefix)),
        };
        matches!(situation.used_for, Use::Decide | Use::Goals)
            && (parts.is_empty() || parts.iter().any(holds))
    }
}

impl FromStr for Only {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text.strip_prefix("agent:") {
            Some(prefix) => Self::Agents(prefix.to_owned()),
            None => Self::Named(text.to_owned()),
        })
    }
}

impl fmt::Display for Only {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(name),
            Self::Agents(prefix) => write!(f, "agent:{prefix}"),
        }
    }
}

/// Something that happened in an episode.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// The question of the decisions that follow with this slot.
    Question {
        /// Any number.
        slot: u16,
        /// The kind that asked it.
        kind: String,
        /// An object of its id to the question.
        json: String,
    },
    /// A practised question was answered.
    Decision(Box<Decision>),
    /// The same, when decisions are only counted.
    Counted {
        /// Whether the pick was not the floor's.
        differs: bool,
    },
    /// The first time in the episode that a question was asked which is not practised.
    Unpractised {
        /// The kind that asked it.
        kind: String,
        /// Its id.
        id: String,
        /// The agent that asked it.
        agent: Option<String>,
    },
    /// Part of the score was earned.
    Reward {
        /// By this character, or else by all.
        agent: Option<String>,
        /// How much.
        amount: f64,
    },
    /// The last event.
    Ended {
        /// `None` if the game went on to another episode without giving one.
        score: Option<f64>,
    },
}

/// One answer to one question. Answers go by their places, as in a [`Situation`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decision {
    /// Its question's.
    pub slot: u16,
    /// The agent that asked.
    pub agent: Option<String>,
    /// The frame, in a scope that ticks.
    pub frame: Option<u64>,
    /// As JSON.
    pub state: String,
    /// As JSON.
    pub facts: String,
    /// The floor's pick.
    pub script: u8,
    /// The answer that the understudy started from.
    pub leans_to: u8,
    /// The answer that the game got.
    pub picked: u8,
    /// The understudy's, if one answered.
    pub probabilities: Vec<f32>,
}
