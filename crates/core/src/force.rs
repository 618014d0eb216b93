//! An answer that a developer puts in a character's mouth, to see how the game takes it.

use serde::{Deserialize, Serialize};

use crate::answer::Pick;

/// Has the next ask of a question get this answer, whoever would have decided. It waits for an ask
/// in which the answer is legal, and is used once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Force {
    /// The question's id.
    pub question: String,
    /// The answer.
    pub pick: Pick,
    /// The agent that must ask, if not any.
    pub agent: Option<String>,
    /// The scope in which it must be asked, if not any.
    pub scope: Option<String>,
    /// The game in which it must be asked, if not any.
    pub game: Option<String>,
}

impl Force {
    /// For whoever next asks this question.
    pub fn new(question: impl Into<String>, pick: impl Into<Pick>) -> Self {
        Self { question: question.into(), pick: pick.into(), agent: None, scope: None, game: None }
    }

    /// For this character alone.
    pub fn agent(self, name: impl Into<String>) -> Self {
        Self { agent: Some(name.into()), ..self }
    }
}
