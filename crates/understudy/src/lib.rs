//! A tiny model that learns a teacher's decisions, and makes them in microseconds.
//!
//! Each question has a `skill`: `features` turn the state and each option into numbers, and a
//! `forest` of boosted trees scores the options. This crate is stable only through the re-exports
//! of `playcall`.

mod expected;
mod features;
mod file;
mod forest;
mod scorecard;
mod skill;
mod train;
mod understudy;
mod wording;

pub use expected::expected;
pub use file::BadFile;
pub use scorecard::Scorecard;
pub use train::{
    HeldOut, Importance, Lessons, NothingToLearn, Permission, QuestionReport, Report, Skipped,
    peer_table,
};
pub use understudy::Understudy;
