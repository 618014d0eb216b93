//! Ready-made kinds of decision, each a [`Decision`](playcall_core::decision::Decision) with no
//! path of its own to a model. Like the core, they do no I/O and are told the time.
//!
//! This crate is stable only through the re-exports of `playcall`.

#[cfg(feature = "chat")]
pub mod chat;
pub mod director;
pub mod goals;
pub mod guide;
pub mod lint;
mod problem;
mod seat;
mod tidy;
pub mod words;

pub use problem::{Problem, Severity};
pub use seat::Seat;

/// How much of a state a small model reads for one question. Its time grows with every character.
const BRIEF_CHARACTERS: usize = 240;
