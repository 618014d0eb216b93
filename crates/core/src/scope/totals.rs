use std::collections::VecDeque;

use serde::Serialize;

use crate::answer::{By, Decided, How};
use crate::money::Usd;

/// A scope's running totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Totals {
    /// Every ask, whether or not it reached a model.
    pub asked: u64,
    /// Those that a hosted model decided.
    pub ai: u64,
    /// Those that a model on this computer decided.
    pub local: u64,
    /// Those that the floor decided.
    pub floor: u64,
    /// The median milliseconds of the last 40 round trips that a model answered.
    pub ms_p50: Option<u64>,
    /// What the calls cost, late ones included.
    #[serde(rename = "nanoUsd")]
    pub cost: Usd,
}

#[derive(Debug, Default)]
pub(super) struct Tally {
    pub(super) counts: Totals,
    round_trips: VecDeque<u64>,
}

impl Tally {
    pub(super) fn count(&mut self, decided: &Decided) {
        const ROUND_TRIPS_KEPT: usize = 40;
        *match decided.by {
            By::Ai => &mut self.counts.ai,
            By::Local | By::Understudy => &mut self.counts.local,
            By::Floor => &mut self.counts.floor,
        } += 1;
        if decided.by != By::Floor && decided.how == How::Asked {
            self.round_trips.truncate(ROUND_TRIPS_KEPT - 1);
            self.round_trips.push_front(decided.ms);
        }
    }

    pub(super) fn totals(&self) -> Totals {
        let mut sorted = Vec::from(self.round_trips.clone());
        sorted.sort_unstable();
        Totals { ms_p50: sorted.get(sorted.len() / 2).copied(), ..self.counts }
    }
}
