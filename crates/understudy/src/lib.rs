//! A tiny model that learns a teacher's decisions, or a better way than the script's, and answers in
//! microseconds.
//!
//! `features` turn the state and each option into numbers, and a `forest` of boosted trees scores the
//! options. `train` makes what is `taught` of a question and `practice` what is `practised`, both by
//! `growing` trees. `corrections` overrule either, and `explain` accounts for them all. This crate
//! is stable only through the re-exports of `playcall`.

mod conditions;
mod corrections;
mod expected;
mod explain;
mod features;
mod file;
mod forest;
mod growing;
mod linear;
#[cfg(feature = "practice")]
pub mod practice;
mod practised;
mod scorecard;
mod taught;
mod train;
mod understudy;
mod vocabulary;
mod wording;

pub use expected::expected;
pub use file::BadFile;
pub use scorecard::Scorecard;
pub use train::{
    Change, Corrected, CorrectedCase, Corrector, HeldOut, Importance, Lessons, NothingToLearn,
    Permission, QuestionReport, Report, Rewording, Skipped, peer_table,
};
pub use understudy::{Understudy, while_learning};
