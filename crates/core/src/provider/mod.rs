//! What the engine needs from a model. Implement [`Provider`] to plug in your own.

mod assessment;
mod at_once;
mod call;
mod failure;
mod reply;

pub use call::{Call, Order};

pub use assessment::Assessment;
pub use at_once::{AtOnce, Guess};
pub use failure::Failure;
pub(crate) use failure::Fault;
pub use reply::{Reply, Usage};

use std::fmt;
use std::time::Duration;

use crate::answer::By;
use crate::decision::{Priority, Rules};
use crate::guard::Price;
use crate::request::{BadRequest, ModelRequest};

/// A source of answers. Its methods run on the engine's worker, so none may block.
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

    /// An understudy is asked through this, and gets no calls.
    #[doc(hidden)]
    fn at_once(&self) -> Option<&dyn AtOnce> {
        None
    }
}

/// Whether a model is known to have open weights, so that its answers may be learned.
pub fn is_open_weight(model: &str) -> bool {
    let name = model.rsplit('/').next().unwrap_or(model);
    name.starts_with("clef") || name == "deberta-v3-base-zeroshot-v2.0"
}

/// What the engine knows about a provider.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Profile {
    pub(crate) by: By,
    pub(crate) model: String,
    pub(crate) concurrency: usize,
    pub(crate) deadline: Duration,
    pub(crate) yields: bool,
    pub(crate) small: bool,
    pub(crate) may_learn: bool,
    pub(crate) mock: bool,
    pub(crate) price: Option<Price>,
}

impl Profile {
    /// A model on someone else's computer: 64 calls at once, and a default deadline of 2.5 s.
    pub fn hosted(model: impl Into<String>) -> Self {
        let deadline = Duration::from_millis(2500);
        Self { by: By::Ai, concurrency: 64, deadline, ..Self::local(model) }
    }

    /// A model on this computer: one call at a time, and a default deadline of 5 s.
    pub fn local(model: impl Into<String>) -> Self {
        Self {
            by: By::Local,
            model: model.into(),
            concurrency: 1,
            deadline: Duration::from_secs(5),
            yields: false,
            small: false,
            may_learn: false,
            mock: false,
            price: None,
        }
    }

    /// The same provider with another model.
    pub fn with_model(self, model: impl Into<String>) -> Self {
        Self { model: model.into(), ..self }
    }

    /// How many calls it takes at once. An eighth of them are kept for urgent asks, such as chat.
    pub fn concurrency(self, calls: usize) -> Self {
        Self { concurrency: calls.max(1), ..self }
    }

    /// The deadline of an ask that sets none.
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { deadline: deadline.min(Rules::LONGEST_DEADLINE), ..self }
    }

    /// It sets a call aside when one of higher priority starts, so that one need not queue.
    pub fn yields(self) -> Self {
        Self { yields: true, ..self }
    }

    /// It is a small model: it reads a request's briefs, and kinds trust it less.
    pub fn small(self) -> Self {
        Self { small: true, ..self }
    }

    /// Whether its terms allow training on its answers. History keeps this with each.
    pub fn may_learn(self, may_learn: bool) -> Self {
        Self { may_learn, ..self }
    }

    /// Its answers are made up, and history marks them so.
    pub fn mock(self) -> Self {
        Self { mock: true, ..self }
    }

    /// What it charges. Each call to a provider with a price must pass the guards.
    pub fn price(self, price: Price) -> Self {
        Self { price: Some(price).filter(|price| !price.is_free()), ..self }
    }

    pub(crate) fn slots_for(&self, priority: Priority) -> usize {
        self.concurrency - if priority == Priority::Urgent { 0 } else { self.concurrency / 8 }
    }

    /// What it charges, unless it is free.
    pub fn paid(&self) -> Option<Price> {
        self.price
    }

    /// Whether its answers are made up.
    pub fn is_mock(&self) -> bool {
        self.mock
    }

    /// The model's name.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// The deadline of an ask that sets none.
    pub fn default_deadline(&self) -> Duration {
        self.deadline
    }
}

/// Whether a model can answer. Until it is ready, the floor does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Its files are being downloaded.
    Downloading {
        /// The bytes so far.
        done: u64,
        /// The bytes in all.
        total: u64,
    },
    /// It is being looked for, or read into memory.
    Loading,
    /// It can answer.
    Ready,
    /// It cannot answer. The text says why, and what to do.
    Unavailable(String),
}

impl Status {
    /// Whether waiting will change it.
    pub fn is_starting(&self) -> bool {
        matches!(self, Self::Downloading { .. } | Self::Loading)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Downloading { done, total } => {
                let (done, total) = (done / 1_000_000, total / 1_000_000);
                write!(f, "the model is downloading ({done} of {total} MB)")
            }
            Self::Loading => f.write_str("the model is loading"),
            Self::Ready => f.write_str("the model is ready"),
            Self::Unavailable(cause) => f.write_str(cause),
        }
    }
}
