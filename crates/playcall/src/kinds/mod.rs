//! The ready-made kinds, each joined to an engine. Their logic is in `playcall-kinds`.

#[cfg(feature = "chat")]
pub mod chat;
pub mod director;
pub mod goals;
pub mod guides;
