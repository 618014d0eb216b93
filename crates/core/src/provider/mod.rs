//! What the engine needs from a model. Implement [`Provider`] to plug in your own.

mod assessment;
mod call;
mod failure;
mod profile;
mod reply;
mod status;

pub use assessment::Assessment;
pub(crate) use call::CallSignals;
pub use call::{Call, Order};
pub use failure::Failure;
pub(crate) use failure::Fault;
pub use profile::{Profile, is_open_weight};
pub use reply::Reply;
pub use status::Status;

use std::time::Duration;

pub use crate::cost::Usage;
use crate::request::{BadRequest, ModelRequest};

/// A source of answers. Its methods run on the engine's worker, so none may block.
///
/// If one panics, that call fails with `error` and a warning, and the engine goes on.
pub trait Provider: Send + Sync + 'static {
    /// The facts that the engine plans by.
    fn profile(&self) -> Profile;

    /// Begins loading or connecting. Called before the first use, and perhaps again.
    fn open(&self) {}

    /// Whether a call made now could be answered.
    fn status(&self) -> Status {
        Status::Ready
    }

    /// Holds a request against this provider's own limits, before anything is paid.
    fn assess(&self, _request: &ModelRequest) -> Result<Assessment, BadRequest> {
        Ok(Assessment::new())
    }

    /// Begins a call, to be finished later from any thread.
    fn start(&self, call: Call);

    /// For a provider with no thread of its own: finishes the calls that are due by `now`, and
    /// says when the next one is.
    fn advance(&self, _now: Duration) -> Option<Duration> {
        None
    }
}
