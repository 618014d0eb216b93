//! What Playcall keeps on disk.
//!
//! This crate is stable only through the re-exports of `playcall`.

mod history;
pub mod ledger;
pub mod recording;

pub use history::{HistoryFile, Line};
