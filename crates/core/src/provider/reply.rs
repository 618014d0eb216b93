use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::answer::{Refusal, Why};
use crate::money::Usd;

/// The tokens that a call used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Tokens read.
    pub input_tokens: u64,
    /// Tokens written.
    pub output_tokens: u64,
}

/// What a model said. The engine validates it, so pass on what came.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Reply {
    pub(crate) answers: Map<String, Value>,
    pub(crate) model: Option<String>,
    pub(crate) usage: Option<Usage>,
    pub(crate) cost: Option<Usd>,
}

impl Reply {
    /// A reply with System One `answers`: an object of question id to `{choice, probabilities}`,
    /// `{noul}` or `{score, probabilities}`.
    pub fn new(answers: Value) -> Self {
        match answers {
            Value::Object(answers) => Self { answers, ..Self::default() },
            _ => Self::default(),
        }
    }

    /// The exact model that answered, where the profile only has an alias.
    pub fn model(self, model: impl Into<String>) -> Self {
        Self { model: Some(model.into()), ..self }
    }

    /// The tokens used.
    pub fn usage(self, usage: Usage) -> Self {
        Self { usage: Some(usage), ..self }
    }

    /// What the call cost, where the vendor says so.
    pub fn cost(self, cost: Usd) -> Self {
        Self { cost: Some(cost), ..self }
    }
}

/// Why a call brought no reply.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub(crate) fault: Fault,
    pub(crate) message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Refused,
    Lost,
    TimedOut,
}

impl Failure {
    /// The provider will not answer this, however often it is asked.
    pub fn refused(message: impl Into<String>) -> Self {
        Self { fault: Fault::Refused, message: message.into() }
    }

    /// The call was made, but what became of it is unknown.
    pub fn lost(message: impl Into<String>) -> Self {
        Self { fault: Fault::Lost, message: message.into() }
    }

    /// The call ran out of time, or was abandoned.
    pub fn timed_out() -> Self {
        Self { fault: Fault::TimedOut, message: "the model did not answer in time".to_owned() }
    }

    pub(crate) fn refusal(&self) -> Refusal {
        let why = match self.fault {
            Fault::Refused | Fault::Lost => Why::Error,
            Fault::TimedOut => Why::Slow,
        };
        Refusal::new(why, &self.message)
    }
}
