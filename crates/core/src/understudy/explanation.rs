//! Why an understudy answers as it does.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use crate::answer::{Picks, Probabilities};
use crate::request::BadRequest;

/// Why an understudy favours what it does, for each question of a request. No rule has been applied.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The understudy's name in the config.
    pub provider: String,
    /// Its name in history, if it answered any question.
    pub model: Option<String>,
    /// Its favourite answers.
    pub picks: Picks,
    /// The answers that came second.
    pub runners_up: Picks,
    /// Its probabilities.
    pub p: Probabilities,
    /// How far each pick is ahead: the natural logarithm of its probability over the runner-up's.
    pub leads: IndexMap<String, f64>,
    /// What each lead is made of, largest first. The weights add up to it.
    pub because: IndexMap<String, Vec<Contribution>>,
    /// The questions that it leaves to the floor, and why.
    pub unanswered: IndexMap<String, String>,
}

/// One feature's part in a pick's lead over the runner-up.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contribution {
    /// The feature's name, such as `guard.health`.
    pub feature: String,
    /// Its value for the pick; `None` if it is absent from the request.
    pub value: Option<f64>,
    /// Its value for the runner-up, which differs only for a feature of the options.
    pub runner_up_value: Option<f64>,
    /// What it adds to the lead. Below 0, it spoke for the runner-up.
    pub weight: f64,
    /// Whether it is read from the request. If not, it is such a thing as the lean to the floor or
    /// a correction, and has no value.
    pub is_read: bool,
}

impl Contribution {
    /// `values` are the pick's and the runner-up's.
    pub fn new(feature: impl Into<String>, values: [Option<f64>; 2], weight: f64) -> Self {
        let [value, runner_up_value] = values;
        Self { feature: feature.into(), value, runner_up_value, weight, is_read: true }
    }

    /// One that is not read from the request.
    pub fn built_in(name: impl Into<String>, weight: f64) -> Self {
        Self { is_read: false, ..Self::new(name, [None; 2], weight) }
    }
}

/// An understudy's explanation of one question, with answers by their places.
#[derive(Clone, Debug)]
pub struct Account {
    /// Its name in history.
    pub model: Arc<str>,
    /// By place.
    pub probabilities: Vec<f64>,
    /// The likeliest answer.
    pub favourite: usize,
    /// The next.
    pub runner_up: usize,
    /// Largest first.
    pub because: Vec<Contribution>,
}

/// Why there is no explanation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unexplained {
    /// No understudy serves this kind of decision.
    #[error("only an understudy can explain itself, and the provider is not one")]
    NoUnderstudy,
    /// The understudy's file cannot be used, for this reason.
    #[error("{0}")]
    Unusable(String),
    /// The request is malformed.
    #[error(transparent)]
    Bad(#[from] BadRequest),
}
