//! A pretrained decision model that runs in the game's own process.
//!
//! It is a DeBERTa-v3 entailment classifier. `wording` turns a request into pairs of premise and
//! hypothesis, `deberta` scores them, and `task` turns the scores into probabilities.
//!
//! This crate is stable only through the re-exports of `playcall`.

mod deberta;
mod error;
mod files;
mod plan;
mod provider;
mod runner;
mod speed;
mod task;
mod wording;

pub use deberta::{Network, Precision};
pub use error::ModelError;
pub use files::{MODEL, REVISION, copy_model, fetch_model};
pub use plan::Tokenizer;
pub use provider::Embedded;
