//! How often one scope may ask.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::time::Duration;

use serde::Deserialize;

use crate::answer::{Refusal, Why};

const MINUTE: Duration = Duration::from_secs(60);

/// Limits on how often one scope asks. The default is 3 s apart, 20 a minute and 2 in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Pace {
    gap_ms: u64,
    per_minute: NonZeroUsize,
    in_flight: NonZeroUsize,
}

impl Default for Pace {
    fn default() -> Self {
        Self { gap_ms: 3000, per_minute: at_least_one(20), in_flight: at_least_one(2) }
    }
}

fn at_least_one(count: usize) -> NonZeroUsize {
    NonZeroUsize::new(count).unwrap_or(NonZeroUsize::MIN)
}

impl Pace {
    /// The default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// The least time between two asks.
    pub fn gap(self, gap: Duration) -> Self {
        Self { gap_ms: crate::time::millis(gap), ..self }
    }

    /// The most asks in any minute.
    pub fn per_minute(self, asks: usize) -> Self {
        Self { per_minute: at_least_one(asks), ..self }
    }

    /// The most asks waiting for an answer at once.
    pub fn in_flight(self, asks: usize) -> Self {
        Self { in_flight: at_least_one(asks), ..self }
    }
}

#[derive(Debug)]
pub(super) struct Pacer {
    pace: Pace,
    /// The time and number of each ask that holds a slot, oldest first.
    slots: VecDeque<(Duration, u64)>,
    in_flight: Vec<u64>,
}

impl Pacer {
    /// Forgets every ask so far.
    pub(super) fn restart(&mut self) {
        *self = Self::new(self.pace);
    }

    pub(super) fn new(pace: Pace) -> Self {
        Self { pace, slots: VecDeque::new(), in_flight: Vec::new() }
    }

    pub(super) fn admit(&mut self, number: u64, now: Duration) -> Result<(), Refusal> {
        let gap = Duration::from_millis(self.pace.gap_ms);
        let left = |window: Duration, &(at, _): &(Duration, u64)| window.saturating_sub(now - at);
        while self.slots.pop_front_if(|slot| left(gap.max(MINUTE), slot).is_zero()).is_some() {}

        let for_gap = self.slots.back().map(|slot| left(gap, slot));
        let filling = self.slots.iter().nth_back(self.pace.per_minute.get() - 1);
        let wait = for_gap.max(filling.map(|slot| left(MINUTE, slot)));
        if let Some(wait) = wait.filter(|wait| !wait.is_zero()) {
            let Pace { gap_ms, per_minute, .. } = self.pace;
            let message =
                format!("asks must be {gap_ms} ms apart, and {per_minute} a minute at most");
            return Err(Refusal::throttled(Why::Pace, message, Some(wait)));
        }
        if self.in_flight.len() >= self.pace.in_flight.get() {
            let message = format!("{} asks are in flight already", self.in_flight.len());
            return Err(Refusal::throttled(Why::Busy, message, None));
        }
        self.slots.push_back((now, number));
        self.in_flight.push(number);
        Ok(())
    }

    pub(super) fn leave(&mut self, number: u64) {
        self.in_flight.retain(|flying| *flying != number);
    }

    /// Gives back the slot of an ask that never reached a model.
    pub(super) fn refund(&mut self, number: u64) {
        self.slots.retain(|(_, holder)| *holder != number);
    }
}
