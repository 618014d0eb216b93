//! What any game server needs of a scope, whose asks come from strangers and which has no frame loop.

use std::task::Waker;
use std::time::Duration;

use playcall_core::decision::Use;
use serde_json::Value;

use super::Engine;
use crate::Error;

impl Engine {
    /// Says on whose behalf this scope's later asks are made, such as a network address. Model time
    /// and the guards are then shared fairly among clients, and among each one's scopes.
    pub fn set_client(&self, client: &str) {
        self.scope.state.lock().scope.set_client(client);
    }

    /// Has another provider serve a use in this scope, with its own fallbacks and default deadline,
    /// or with `None` the engine's route again.
    ///
    /// It must be one of [`providers`](Self::providers), or such a name and a priced model, as in
    /// `workers-ai:clef`.
    pub fn set_provider(&self, used_for: Use, name: Option<&str>) -> Result<(), Error> {
        if self.scope.runtime.episodes.is_practice() {
            return Ok(());
        }
        let unknown = |name| {
            let known = self.providers().collect::<Vec<_>>().join(", ");
            Error::Config(format!(
                "{name:?} is not a provider, or a priced model of one; use one of {known}"
            ))
        };
        let routes = &self.scope.runtime.routes;
        let route = match name {
            Some(name) => {
                let offered = routes.on_offer.iter().find(|(known, _)| known == name);
                &offered.ok_or_else(|| unknown(name))?.1
            }
            None => routes.of(used_for),
        };
        self.scope.state.lock().scope.set_route(used_for, route.clone());
        Ok(())
    }

    /// The providers that scopes can switch to, if the engine was built
    /// [`switchable`](crate::Builder::switchable), and those that were
    /// [registered](crate::Builder::register).
    pub fn providers(&self) -> impl Iterator<Item = &str> {
        let names = self.scope.runtime.routes.on_offer.iter().map(|(name, _)| name.as_str());
        names.filter(|name| !name.contains(':'))
    }

    /// The tick of a scope that counts no frames, such as a room. `age` is the time since the
    /// engine was built, so every scope that is moved this way keeps the same time.
    pub fn advance_to(&self, age: Duration) {
        self.scope.state.lock().time.earliest_start = age;
        self.tick(0, age);
    }

    /// For a loop that sleeps between ticks: has `waker` woken when an answer is ready to land, and
    /// returns how soon a tick is needed in any case. Call it again after each tick and ask.
    pub fn wake_when_due(&self, waker: &Waker) -> Option<Duration> {
        self.scope.wake_when_due(waker)
    }

    /// A state as a model would see it in this scope, for passing on to an AI that the engine does
    /// not call itself.
    pub fn sanitized(&self, state: Value) -> Value {
        let scope = &self.scope.state.lock().scope;
        self.scope.runtime.intake.sanitized(state, scope.players(), scope.privacy().drops_text)
    }
}
