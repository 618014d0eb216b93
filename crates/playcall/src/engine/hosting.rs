//! What a server needs of a scope, whose asks come from strangers and which has no frame loop.

use std::task::Waker;
use std::time::Duration;

use playcall_core::decision::Use;
use serde_json::Value;

use super::Engine;
use crate::Error;

impl Engine {
    /// Says on whose behalf this scope's later asks are made, such as a network address. Model time
    /// and the guards are then shared fairly among clients, and among each one's scopes.
    #[doc(hidden)]
    pub fn set_client(&self, client: &str) {
        self.scope.state.lock().scope.set_client(client);
    }

    /// Has another provider serve a use in this scope, or with `None` the configured one again.
    ///
    /// It must be one of [`providers`](Self::providers), or such a name and a priced model, as in
    /// `workers-ai:clef`.
    pub fn set_provider(&self, used_for: Use, name: Option<&str>) -> Result<(), Error> {
        let unknown = |name| {
            let known = self.providers().collect::<Vec<_>>().join(", ");
            Error::Config(format!(
                "{name:?} is not a provider, or a priced model of one; use one of {known}"
            ))
        };
        let chain =
            name.map(|name| self.scope.runtime.routes.named(name).ok_or_else(|| unknown(name)));
        let chain = chain.transpose()?;
        self.scope.state.lock().scope.set_route(used_for, chain);
        Ok(())
    }

    /// The providers that scopes can switch to, if the engine was built
    /// [`switchable`](crate::Builder::switchable).
    pub fn providers(&self) -> impl Iterator<Item = &str> {
        self.scope.runtime.routes.names().filter(|name| !name.contains(':'))
    }

    /// For a loop that sleeps between ticks: has `waker` woken when an answer is ready to land, and
    /// returns how soon a tick is needed in any case. Call it again after each tick and ask.
    pub fn wake_when_due(&self, waker: &Waker) -> Option<Duration> {
        self.scope.wake_when_due(waker)
    }

    /// A state as a model would see it in this scope.
    #[doc(hidden)]
    pub fn sanitized(&self, state: Value) -> Value {
        self.scope.sanitized(state)
    }
}
