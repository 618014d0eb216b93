use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::{Failure, Reply};
use crate::request::ModelRequest;
use crate::rules::Priority;
use crate::time::nanos;

type Respond = Box<dyn FnOnce(Result<Reply, Failure>) + Send>;

/// A call that the dispatcher wants made, before the worker has given it a way back.
#[derive(Debug)]
pub struct Order {
    pub(crate) request: Arc<ModelRequest>,
    pub(crate) priority: Priority,
    pub(crate) started: Duration,
    pub(crate) signals: Arc<CallSignals>,
}

/// What the dispatcher can still tell a provider once a call has started.
#[derive(Debug, Default)]
pub(crate) struct CallSignals {
    timeout_nanos: AtomicU64,
    abandoned: AtomicBool,
}

impl CallSignals {
    pub(crate) fn set_timeout(&self, timeout: Duration) {
        self.timeout_nanos.store(nanos(timeout), Ordering::Relaxed);
    }

    pub(crate) fn abandon(&self) {
        self.abandoned.store(true, Ordering::Relaxed);
    }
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

    /// How long after the start the engine stops listening. It grows if an ask with a later
    /// deadline joins the call, so read it again before giving up.
    pub fn timeout(&self) -> Duration {
        Duration::from_nanos(self.order.signals.timeout_nanos.load(Ordering::Relaxed))
    }

    /// Whether every ticket waiting for it has ended. Work that is free to stop should then stop;
    /// a call that is paid for anyway should finish, so that its true cost is known.
    pub fn is_abandoned(&self) -> bool {
        self.order.signals.abandoned.load(Ordering::Relaxed)
    }

    /// Hands back the result. Under a pumped host the engine takes it at once, and may start this
    /// provider's next call before returning, so hold no lock that `start` needs.
    pub fn finish(mut self, result: Result<Reply, Failure>) {
        if let Some(respond) = self.respond.take() {
            respond(result);
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if let Some(respond) = self.respond.take() {
            respond(Err(if std::thread::panicking() {
                Failure::panicked()
            } else {
                Failure::lost("the provider dropped the call")
            }));
        }
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.order.fmt(f)
    }
}
