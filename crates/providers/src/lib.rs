//! Models that are reached over HTTP: their dialects, limits, prices and errors.
//!
//! A [`Remote`] is one provider. `vendor` picks its address, key and `dialect` from [`Settings`],
//! and `http` carries the calls. Retries and guards are the engine's business.
//!
//! This crate is stable only through the re-exports of `playcall`.

mod dialect;
mod http;
#[cfg(feature = "mock")]
pub mod mock;
mod ollama;
mod prices;
mod remote;
mod vendor;

pub use http::Network;
pub use remote::Remote;
pub use vendor::{Settings, Vendor};
