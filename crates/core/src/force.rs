//! An answer that a developer puts in a character's mouth, to see how the game takes it.

use serde::{Deserialize, Serialize};

use crate::answer::Pick;
use crate::request::Question;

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
    /// If set, the answer is whichever option has this [gist](Pick::gist), since a goal's letter
    /// changes from ask to ask.
    pub gist: Option<String>,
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
        Self {
            question: question.into(),
            pick: pick.into(),
            gist: None,
            agent: None,
            scope: None,
            game: None,
        }
    }

    /// What it would answer, if that is legal and there is a choice.
    pub(crate) fn pick_in(&self, question: &Question) -> Option<Pick> {
        let pick = match self.gist.as_deref() {
            Some(gist) => {
                Pick::all(question).into_iter().find(|pick| pick.gist(question) == Some(gist))?
            }
            None => self.pick.clone(),
        };
        (pick.is_legal(question) && question.lone_option().is_none()).then_some(pick)
    }

    /// For this character alone.
    pub fn agent(self, name: impl Into<String>) -> Self {
        Self { agent: Some(name.into()), ..self }
    }
}
