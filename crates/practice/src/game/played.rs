//! How one episode went.

use std::time::Duration;

use playcall_core::episode::Event;
use serde::{Deserialize, Serialize};

/// Why an episode has no score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The game exited with an error.
    Crashed,
    /// It took too long, or made too many decisions, and was killed.
    Hung,
    /// It gave none.
    NoScore,
    /// Its score or a reward was NaN or infinite.
    NotANumber,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Played {
    pub(crate) seed: u64,
    /// The score, or else the fault and its cause in words.
    pub(crate) outcome: Result<f64, (Fault, String)>,
    /// Whether an engine in the game joined the runner.
    pub(crate) has_joined: bool,
    pub(crate) events: Vec<Event>,
    /// Roughly the memory that learning from those takes.
    pub(crate) bytes: usize,
    pub(crate) decisions: u64,
    /// How many of them were not the script's pick.
    pub(crate) differing: u64,
    pub(crate) took: Duration,
}

impl Played {
    /// Past this an episode is taken to have no end.
    pub(super) const MOST_BYTES: usize = 512 * 1024 * 1024;

    pub(super) fn new(seed: u64) -> Self {
        Self {
            seed,
            outcome: Err((Fault::NoScore, String::new())),
            has_joined: false,
            events: Vec::new(),
            bytes: size_of::<Self>(),
            decisions: 0,
            differing: 0,
            took: Duration::ZERO,
        }
    }

    pub(crate) fn score(&self) -> Option<f64> {
        self.outcome.as_ref().ok().copied()
    }

    /// `length` is that of its message.
    pub(super) fn add(&mut self, event: Event, length: usize) {
        // Each answer becomes a row of features, about as large as the decision's own text.
        let (differs, rows) = match &event {
            Event::Counted { differs } => (Some(*differs), 0),
            Event::Decision(decision) => {
                (Some(decision.picked != decision.script), decision.probabilities.len().max(4))
            }
            _ => (None, 0),
        };
        self.decisions += u64::from(differs.is_some());
        self.differing += u64::from(differs == Some(true));
        if !matches!(event, Event::Counted { .. }) {
            self.bytes += (length + size_of::<Event>()) * (1 + 2 * rows);
            self.events.push(event);
        }
    }

    pub(super) fn end_with(&mut self, score: f64) {
        // Far from infinity, so that sums and squares stay numbers.
        let is_a_number = |number: f64| number.abs() < 1e30;
        let bad_reward = self.events.iter().find_map(|event| match event {
            Event::Reward { amount, .. } if !is_a_number(*amount) => Some(amount),
            _ => None,
        });
        self.outcome = match bad_reward {
            _ if !is_a_number(score) => Err((Fault::NotANumber, format!("its score is {score:e}"))),
            Some(amount) => Err((Fault::NotANumber, format!("one of its rewards is {amount:e}"))),
            None => Ok(score),
        };
    }
}
