//! Who answers an ask: an understudy first, then a chain of models, then an understudy last.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::provider::{Provider, Status};
use crate::request::{Questions, Reading};
use crate::understudy::{Guess, Guesser};

/// The worker says at once that there is no model; this only bounds the wait for it to say so.
const DEADLINE_WITH_NO_MODEL: Duration = Duration::from_millis(2500);

/// A provider, as routes and history know it.
#[derive(Clone)]
pub struct Model {
    /// Its place among the engine's models, counted from 0.
    pub index: usize,
    /// Its name in the config and in history.
    pub name: Arc<str>,
    /// What answers its calls.
    pub provider: Arc<dyn Provider>,
}

/// An understudy, as routes and history know it.
#[derive(Clone)]
pub struct NamedUnderstudy {
    /// Its name in the config and in history.
    pub name: Arc<str>,
    /// The understudy, or why its file cannot be used.
    pub loaded: Result<Arc<dyn Guesser>, String>,
    /// The share of its sure answers that are left to the models behind it, to notice drift.
    pub audited_share: f64,
}

impl NamedUnderstudy {
    /// Whether it can answer.
    pub fn status(&self) -> Status {
        match &self.loaded {
            Ok(_) => Status::Ready,
            Err(cause) => Status::Unavailable(cause.clone()),
        }
    }

    /// The understudy, if it works from the floor's pick.
    pub fn practised(&self) -> Option<&Arc<dyn Guesser>> {
        self.loaded.as_ref().ok().filter(|understudy| understudy.is_practised())
    }

    /// What it makes of an ask. One that could not be loaded abstains.
    pub fn guess(&self, questions: &Questions, reading: &Reading) -> Guess {
        match &self.loaded {
            Ok(understudy) => understudy.guess(questions, reading),
            Err(cause) => {
                let mut guess = Guess::new("understudy".into());
                guess.abstain(cause.clone());
                guess
            }
        }
    }
}

/// Three stages, any of which may be absent. The floor comes after them all.
pub struct Route {
    first: Option<NamedUnderstudy>,
    models: Vec<Model>,
    last: Option<NamedUnderstudy>,
    deadline: Duration,
}

impl Route {
    /// `first` answers when it is sure, or with no models whenever it can. Each of `models` stands
    /// in for the one before, and `last` for them all.
    pub fn new(
        first: Option<NamedUnderstudy>,
        models: Vec<Model>,
        last: Option<NamedUnderstudy>,
    ) -> Self {
        let deadlines = models.iter().map(|model| model.provider.profile().default_deadline());
        let deadline = if models.is_empty() { DEADLINE_WITH_NO_MODEL } else { deadlines.sum() };
        Self { first, models, last, deadline }
    }

    /// The route on which only the floor answers.
    pub fn none() -> Self {
        Self::new(None, Vec::new(), None)
    }

    /// The understudy that is asked before any model.
    pub fn first(&self) -> Option<&NamedUnderstudy> {
        self.first.as_ref()
    }

    /// The models, first choice first.
    pub fn models(&self) -> &[Model] {
        &self.models
    }

    /// The understudy that is asked when no model has answered.
    pub fn last(&self) -> Option<&NamedUnderstudy> {
        self.last.as_ref()
    }

    /// The understudy, if it is all that the route has.
    pub fn lone_understudy(&self) -> Option<&NamedUnderstudy> {
        self.first().filter(|_| self.models.is_empty())
    }

    /// The deadline of an ask that sets none: time enough for each model in turn.
    pub fn default_deadline(&self) -> Duration {
        self.deadline
    }

    /// Has each model begin loading or connecting.
    pub fn open(&self) {
        for model in &self.models {
            model.provider.open();
        }
    }

    /// How each stage stands, in order.
    pub fn statuses(&self) -> Vec<Status> {
        let mut statuses = Vec::new();
        statuses.extend(self.first().map(NamedUnderstudy::status));
        statuses.extend(self.models.iter().map(|model| model.provider.status()));
        statuses.extend(self.last().map(NamedUnderstudy::status));
        statuses
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route")
            .field("first", &self.first().map(|understudy| &understudy.name))
            .field("models", &Vec::from_iter(self.models.iter().map(|model| &model.name)))
            .field("last", &self.last().map(|understudy| &understudy.name))
            .finish()
    }
}
