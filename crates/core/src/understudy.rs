//! What the engine needs from an understudy: a function that it can call on the game's thread.

use std::sync::Arc;

use serde_json::Value;

use crate::answer::Beliefs;
use crate::request::Questions;

/// Answers in microseconds, and touches no disk, network or lock.
pub trait Guesser: Send + Sync {
    /// The state is checked but not sanitized, since it never leaves the process.
    fn guess(&self, questions: &Questions, state: &Value) -> Guess;
}

/// What an understudy makes of one ask.
#[derive(Debug)]
pub struct Guess {
    pub(crate) model: Arc<str>,
    pub(crate) beliefs: Beliefs,
    pub(crate) is_sure: bool,
    pub(crate) abstention: Option<String>,
}

impl Guess {
    /// A guess by this model, with no answers yet.
    pub fn new(model: Arc<str>) -> Self {
        Self { model, beliefs: Beliefs::default(), is_sure: true, abstention: None }
    }

    /// Adds one question's probabilities: in the order of its options or levels, or as yes then no.
    pub fn answer(&mut self, question: &str, probabilities: Vec<f64>, is_sure: bool) {
        self.beliefs.insert(question, probabilities);
        self.is_sure &= is_sure;
    }

    /// Why it left questions unanswered, if it did.
    pub fn abstention(&self) -> Option<&str> {
        self.abstention.as_deref()
    }

    /// Leaves a question unanswered, for this reason.
    pub fn abstain(&mut self, cause: String) {
        self.abstention = Some(
            self.abstention.take().map_or(cause.clone(), |earlier| format!("{earlier}; {cause}")),
        );
        self.is_sure = false;
    }
}
