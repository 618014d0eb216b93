//! From a model's reply to the picks that a game acts on.

mod belief;
mod decided;
pub(crate) mod picking;
mod picks;

pub(crate) use belief::Belief;
pub use belief::{Beliefs, probabilities};
pub use decided::{By, CallReport, Decided, How, Probabilities, Refusal, Why};
pub use picking::likeliest;
pub use picks::{Pick, Picks};
