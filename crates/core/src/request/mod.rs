//! What a game asks: a state and typed questions.

mod bad;
pub mod json;
pub mod limits;
mod options;
mod parse;
mod question;
mod questions;
mod state;

pub use bad::BadRequest;
pub use options::Options;
pub use question::{Criteria, Question};
pub use questions::Questions;
pub use state::State;

use serde::Serialize;
use serde_json::Value;

/// A request as the game made it: not yet checked or sanitized.
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) state: State,
    pub(crate) questions: Questions,
}

impl Request {
    /// Asks `questions` about `state`.
    pub fn new(state: State, questions: Questions) -> Self {
        Self { state, questions }
    }

    /// The questions asked.
    pub fn questions(&self) -> &Questions {
        &self.questions
    }

    /// Finds what would make every engine answer this request with `bad`.
    ///
    /// Asking needs no check first. This is for tools that want to fail early.
    pub fn check(&self) -> Result<(), BadRequest> {
        self.checked_state().map(drop)
    }

    /// Roughly the memory that this request holds of its own.
    pub fn size(&self) -> usize {
        self.state.len()
    }

    pub(crate) fn checked_state(&self) -> Result<Value, BadRequest> {
        let state = self.state.parse()?;
        self.questions.check()?;
        let bytes = json::compact_len(&state) + json::compact_len(&self.questions);
        if bytes > limits::REQUEST_BYTES {
            return Err(BadRequest::new(format!(
                "the request is {bytes} bytes; the limit is {}",
                limits::REQUEST_BYTES
            )));
        }
        Ok(state)
    }
}

/// A request as a model sees it: checked, sanitized, and holding only questions worth asking.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModelRequest {
    pub(crate) questions: Questions,
    pub(crate) state: Value,
}

impl ModelRequest {
    /// The questions, with their options in the order that the model is to see them.
    pub fn questions(&self) -> &Questions {
        &self.questions
    }

    /// The sanitized state.
    pub fn state(&self) -> &Value {
        &self.state
    }

    /// The System One body, written `model`, `questions`, `state`.
    pub fn body(&self, model: &str) -> Value {
        self.clone().into_body(Some(model))
    }

    pub(crate) fn into_body(self, model: Option<&str>) -> Value {
        let model = model.map(|model| ("model", model.into()));
        let rest = [("questions", serde_json::json!(self.questions)), ("state", self.state)];
        model.into_iter().chain(rest).collect()
    }
}
