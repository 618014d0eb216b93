//! What a developer's tools need of an engine: why it answers as it does, and making it answer otherwise.

use std::any::Any;

use playcall_core::decision::Decision;
use playcall_core::force::Force;
use playcall_core::understudy::{Explanation, Unexplained};
use playcall_understudy::Understudy;

use super::Engine;

impl Engine {
    /// Says why the understudy of this kind's route favours what it does. It runs the decision's
    /// floor, but asks no model and records nothing.
    pub fn explain<D: Decision>(&self, decision: &D) -> Result<Explanation, Unexplained> {
        self.explain_as(None, decision)
    }

    /// The same, for an ask in the name of this character, if one is given.
    pub fn explain_as<D: Decision>(
        &self,
        agent: Option<&str>,
        decision: &D,
    ) -> Result<Explanation, Unexplained> {
        self.scope.explain(agent, decision)
    }

    /// Has the next fitting ask, in any scope, get this answer. Its result and its record say
    /// `by: forced`, and it never teaches.
    pub fn force(&self, force: Force) {
        self.scope.runtime.worker.forces.add(force);
    }

    /// The understudy that a route or one of the [providers](Self::providers) has under this name.
    pub fn understudy(&self, name: &str) -> Option<Understudy> {
        let named =
            self.scope.runtime.routes.understudies.iter().find(|each| *each.name == *name)?;
        let loaded: &dyn Any = &**named.loaded.as_ref().ok()?;
        loaded.downcast_ref().cloned()
    }

    /// Whether asking one of the [providers](Self::providers) may cost money, by itself or through
    /// a fallback.
    pub fn is_paid(&self, name: &str) -> bool {
        let offered = self.scope.runtime.routes.on_offer.iter().filter(|(known, _)| known == name);
        offered
            .flat_map(|(_, route)| route.models())
            .any(|model| model.provider.profile().paid().is_some())
    }
}
