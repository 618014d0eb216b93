//! How the guards stand, for the owner and for a refusal's message.

use std::time::Duration;

use serde::Serialize;

use super::Unit;
use super::limits::Guard;
use crate::reason::{Refusal, Why};
use crate::time::millis;

/// How one guard stands. Amounts include what is reserved for calls in flight.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spending {
    /// The guard's key in the config.
    pub guard: String,
    /// What the amounts count.
    pub unit: Unit,
    /// What has been used in the guard's window.
    pub spent: f64,
    /// The limit; `None` for a plain counter.
    pub limit: Option<f64>,
    /// What remains of it.
    pub left: Option<f64>,
    /// How long until all of `spent` has stopped counting.
    pub clears_in_ms: u64,
}

impl Spending {
    /// How a guard stands whose bucket holds these slots.
    pub(super) fn of(guard: Guard, slots: &[(u64, u64)], utc: Duration) -> Self {
        let (spent, unit) = (total(slots), guard.unit);
        let last = slots.iter().rfind(|(_, amount)| *amount > 0);
        Self {
            unit,
            spent: unit.in_wholes(spent),
            limit: guard.limit.map(|limit| unit.in_wholes(limit)),
            left: guard.limit.map(|limit| unit.in_wholes(limit.saturating_sub(spent))),
            clears_in_ms: last.map_or(0, |(slot, _)| millis(guard.clears_in(*slot, utc))),
            guard: guard.name,
        }
    }
}

pub(super) fn total(slots: &[(u64, u64)]) -> u64 {
    slots.iter().fold(0, |sum, (_, amount)| sum.saturating_add(*amount))
}

/// This guard's refusal of `amount`, if it has no room for it.
pub(super) fn refusal(
    guard: &Guard,
    amount: u64,
    slots: &[(u64, u64)],
    utc: Duration,
) -> Option<Refusal> {
    let (spent, limit) = (total(slots), guard.limit?);
    let mut excess =
        spent.saturating_add(amount).checked_sub(limit).filter(|excess| *excess > 0)?;
    let why = if guard.unit == Unit::Asks { Why::Pace } else { Why::Budget };
    let show = |amount| guard.unit.show(guard.unit.in_wholes(amount));
    let name = &guard.name;
    if amount > limit {
        let (amount, limit) = (show(amount), show(limit));
        let message =
            format!("guard {name}: this ask may take {amount}, and the whole limit is {limit}");
        return Some(Refusal::new(why, message));
    }
    let (freeing, _) = slots.iter().find(|(_, held)| {
        excess = excess.saturating_sub(*held);
        excess == 0
    })?;
    let wait = guard.clears_in(*freeing, utc);
    let mut message = format!("guard {name}: {} used of {}", show(spent), show(limit));
    if why == Why::Budget {
        message += &format!(", and this ask may take {}", show(amount));
    }
    message += &format!("; it clears in {}", crate::time::spoken(wait));
    if *freeing > guard.bucket(utc).slot + 1 {
        message += " (this computer's clock is behind the ledger's)";
    }
    Some(Refusal::throttled(why, message, Some(wait)))
}
