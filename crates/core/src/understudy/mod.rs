//! What the engine needs from an understudy: a function that it can call on the game's thread.

mod explanation;

pub use explanation::{Account, Contribution, Explanation, Unexplained};

use std::any::Any;
use std::sync::Arc;

use crate::answer::Beliefs;
pub use crate::answer::picking::Picking;
use crate::request::{Question, Questions, Reading};
use crate::uses::Use;

/// Answers in microseconds, and touches no disk or network.
///
/// What it reads has been checked and sanitized, as what it learned from was.
pub trait Guesser: Any + Send + Sync {
    /// What it makes of an ask, before the floor is known.
    fn guess(&self, questions: &Questions, reading: &Reading) -> Guess;

    /// Whether it works from the floor's pick. It is then asked through [`advise`](Self::advise),
    /// once the floor has run, in place of [`guess`](Self::guess).
    fn is_practised(&self) -> bool;

    /// What it makes of one question, or why it leaves that to the floor.
    fn advise(&self, situation: &Situation) -> Result<Advice, String>;

    /// Why it makes of one question what it does, or why it leaves that to the floor.
    fn explain(&self, situation: &Situation) -> Result<Account, String>;

    /// Hears the place of the answer that was picked in the end.
    fn hear(&self, _situation: &Situation, _advice: Option<&Advice>, _picked: usize) {}
}

/// One question at the moment that its answer lands.
///
/// An answer's *place* counts through the options or levels, or yes then no.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// The kind of decision.
    pub kind: &'a str,
    /// What the kind uses a model for.
    pub used_for: Use,
    /// The agent that asked.
    pub agent: Option<&'a str>,
    /// The frame, in a scope that ticks.
    pub frame: Option<u64>,
    /// The question's id.
    pub id: &'a str,
    /// The question, less the options that have been withdrawn.
    pub question: &'a Question,
    /// The state and facts.
    pub reading: &'a Reading,
    /// The place of the floor's pick.
    pub script: usize,
}

/// What a practised understudy makes of one question.
#[derive(Clone, Debug)]
pub struct Advice {
    /// Its name in history.
    pub model: Arc<str>,
    /// By place.
    pub probabilities: Vec<f64>,
    /// The place that it started from: the floor's pick, unless it was taught before it practised.
    pub leans_to: usize,
    /// How a pick is made from them.
    pub picking: Picking,
    /// The rule `skill`, for an ask that sets none.
    pub skill: Option<f64>,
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
