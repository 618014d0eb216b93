//! Kinds of decision. A kind says what to ask and what the picks mean; the engine does the rest.

mod choose;
mod kind;
mod row;
mod untyped;

pub use choose::Choose;
pub use kind::{Amended, Decision, WithRules};
pub use row::Row;
pub use untyped::Untyped;

pub use crate::rules::{Priority, Rules};
pub use crate::uses::Use;
