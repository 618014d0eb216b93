//! Recording a scope's run, and playing it back with no model.
//!
//! A recording holds what a scope cannot work out again: the time of each tick, and how and where
//! each ask ended. It also holds a fingerprint of each ask, to notice when a replay goes astray.

mod event;
mod fingerprint;
mod playback;
mod status;
mod track;

pub use event::{Draft, Event};
pub(crate) use playback::Playback;
pub use status::{Divergence, Replay};
pub use track::{Track, Tracks};
