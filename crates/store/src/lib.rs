//! What Playcall keeps on disk, and how its processes write to each other.
//!
//! This crate is stable only through the re-exports of `playcall`.

pub mod frames;
pub mod history;
pub mod ledger;
pub mod recording;

pub use history::{HistoryFile, Line};
