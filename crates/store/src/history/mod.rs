//! History on disk: the `file` that games append to, the `log` that tools search, and the `forces`
//! that they leave for a game.

mod backward;
mod file;
mod forces;
mod log;

pub use file::{HistoryFile, Line};
pub use forces::ForceFolder;
pub use log::{Log, Page, Place, Search, Torn};
