use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Failure, Reply};
use crate::decision::Priority;
use crate::request::ModelRequest;

type Respond = Box<dyn FnOnce(Result<Reply, Failure>) + Send>;

/// A call that the dispatcher wants made, before the driver has given it a way back.
#[derive(Debug)]
pub struct Order {
    pub(crate) request: Arc<ModelRequest>,
    pub(crate) priority: Priority,
    pub(crate) started: Duration,
    pub(crate) timeout: Duration,
    pub(crate) abandoned: Arc<AtomicBool>,
}

impl Order {
    /// The call, which hands its result to `respond` exactly once.
    pub fn into_call(self, respond: impl FnOnce(Result<Reply, Failure>) + Send + 'static) -> Call {
        Call { order: self, respond: Some(Box::new(respond)) }
    }
}

/// One request for a provider to answer. Dropping it unfinished counts as a failure.
pub struct Call {
    order: Order,
    respond: Option<Respond>,
}

impl Call {
    /// What to answer.
    pub fn request(&self) -> &ModelRequest {
        &self.order.request
    }

    /// How urgent it is.
    pub fn priority(&self) -> Priority {
        self.order.priority
    }

    /// When it started, on the clock that [`Provider::advance`](super::Provider::advance) is told.
    pub fn started(&self) -> Duration {
        self.order.started
    }

    /// How long after the start the engine stops listening.
    pub fn timeout(&self) -> Duration {
        self.order.timeout
    }

    /// Whether every ticket waiting for it has ended. Work that is free to stop should then stop;
    /// a call that is paid for anyway should finish, so that its true cost is known.
    pub fn is_abandoned(&self) -> bool {
        self.order.abandoned.load(Ordering::Relaxed)
    }

    /// Hands back the result.
    pub fn finish(mut self, result: Result<Reply, Failure>) {
        if let Some(respond) = self.respond.take() {
            respond(result);
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if let Some(respond) = self.respond.take() {
            respond(Err(Failure::lost("the provider dropped the call")));
        }
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.order.fmt(f)
    }
}
