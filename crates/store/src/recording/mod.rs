//! Recordings: their format, and the file that one is written to.

mod file;
mod format;

pub use file::RecordingFile;
pub use format::{read, write_event, write_header};
