//! Who answers each use: from names, in a config or a builder, to understudies and models.

mod auto;
mod maker;
mod stages;

pub(crate) use maker::{OwnProvider, RoutePlan};
pub(crate) use stages::Stages;

use std::sync::Arc;

use playcall_core::decision::Use;
use playcall_core::route::{Model, NamedUnderstudy, Route};
use playcall_core::understudy::Guesser;

/// An engine's routes, and all that stands in them. No model has been opened yet.
pub(crate) struct Routes {
    /// In the order of their indexes.
    pub(crate) models: Vec<Model>,
    pub(crate) understudies: Vec<NamedUnderstudy>,
    /// In the order of [`Use::ALL`].
    pub(crate) by_use: [Arc<Route>; Use::ALL.len()],
    /// Those that a scope can switch to.
    pub(crate) on_offer: Vec<(String, Arc<Route>)>,
}

impl Routes {
    /// For a replay, in which no model is asked.
    pub(crate) fn none() -> Self {
        Self::all(Route::none())
    }

    /// For a practice, in which this answers whatever the config or the game names.
    pub(crate) fn practising(player: Arc<dyn Guesser>) -> Self {
        let alone =
            NamedUnderstudy { name: "practice".into(), loaded: Ok(player), audited_share: 0.0 };
        Self::all(Route::new(Some(alone), Vec::new(), None))
    }

    fn all(route: Route) -> Self {
        let route = Arc::new(route);
        Self {
            models: Vec::new(),
            understudies: Vec::new(),
            by_use: std::array::from_fn(|_| route.clone()),
            on_offer: vec![(crate::config::NONE.to_owned(), route)],
        }
    }

    pub(crate) fn of(&self, used_for: Use) -> &Arc<Route> {
        &self.by_use[used_for as usize]
    }
}
