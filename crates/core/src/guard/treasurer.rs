//! Admits paid calls, and settles them afterwards.

use std::sync::Arc;
use std::time::Duration;

use super::clients::{Clients, Holder};
use super::limits::Guard;
use super::{Adjustment, Charge, Cost, Guards, Ledger, LedgerError, Spending, Unit, report, stop};
use crate::answer::{Refusal, Why};
use crate::decision::Use;
use crate::message::ScopeInfo;
use crate::money::Usd;

const LONGEST_WAIT: Duration = Duration::from_secs(5);
const SETTLING_WAIT: Duration = Duration::from_secs(1);
const OWNERS_WAIT: Duration = Duration::from_secs(2);

/// A call that wants to be admitted.
#[derive(Debug)]
pub struct Bill {
    pub(crate) used_for: Use,
    pub(crate) scope: Arc<ScopeInfo>,
    /// The most that it should cost.
    pub(crate) bound: Cost,
    /// When to stop waiting for the ledger, on the driver's clock.
    pub(crate) wait_until: Duration,
}

/// Proof that a call's bound is reserved. Left unsettled, the whole bound stays spent.
#[derive(Debug)]
pub struct Receipt {
    pub(crate) bound: Cost,
    held: Vec<(Unit, String, u64)>,
    holders: Vec<Holder>,
}

/// What became of an admitted call.
#[derive(Clone, Copy, Debug)]
pub enum Settlement {
    /// It was made, and cost this.
    Cost(Cost),
    /// It was never made.
    Unused,
}

/// The guards' policy over a ledger. Its methods block for as long as the ledger does.
pub struct Treasurer {
    /// The limits, which may change at any time.
    pub guards: Guards,
    ledger: Box<dyn Ledger>,
    clients: Clients,
    spent_this_run: Usd,
    /// Spending above a bound that the ledger has yet to hear of. Nothing is admitted until it has.
    owed: Vec<Adjustment>,
}

impl Treasurer {
    /// A treasurer at the start of a run.
    pub fn new(guards: Guards, ledger: Box<dyn Ledger>) -> Self {
        Self {
            guards,
            ledger,
            clients: Clients::default(),
            spent_this_run: Usd::ZERO,
            owed: Vec::new(),
        }
    }

    /// Reads how every shared guard stands.
    pub fn report(&mut self, utc: Duration) -> Result<Vec<Spending>, LedgerError> {
        self.guards.report(&mut *self.ledger, utc, OWNERS_WAIT)
    }

    /// Stops all spending on this ledger, or lets it resume.
    pub fn stop(&mut self, stopped: bool) -> Result<(), LedgerError> {
        stop::set(&mut *self.ledger, stopped, OWNERS_WAIT)
    }

    /// Whether all spending on this ledger is stopped.
    pub fn is_stopped(&mut self) -> Result<bool, LedgerError> {
        stop::is_on(&mut *self.ledger, OWNERS_WAIT)
    }

    /// Reserves a call's bound against every guard, or says which refuses and when it clears.
    pub fn admit(
        &mut self,
        bill: &Bill,
        running: Duration,
        utc: Duration,
    ) -> Result<Receipt, Refusal> {
        let (spent, bound) = (self.spent_this_run, bill.bound.usd);
        if let Some(limit) = self.guards.usd_per_run.filter(|limit| spent + bound > *limit) {
            let message = format!(
                "guard usd_per_run: {spent} used of {limit}, and this ask may take {bound}; it \
                 clears with the next run"
            );
            return Err(Refusal::new(Why::Budget, message));
        }
        let holders = Holder::of(bill);
        self.clients.set_time(running, utc);
        self.clients.check_day(&holders, &self.guards, utc)?;

        let wait = bill.wait_until.saturating_sub(running).min(LONGEST_WAIT);
        let receipt = self.reserve(bill, holders, utc, wait).map_err(|cause| {
            Refusal::new(
                Why::Budget,
                format!("nothing is spent while the ledger cannot be used: {cause}"),
            )
        })??;
        self.spent_this_run += bound;
        self.clients.admit(&receipt.holders, bill.bound, running);
        Ok(receipt)
    }

    fn reserve(
        &mut self,
        bill: &Bill,
        holders: Vec<Holder>,
        utc: Duration,
        wait: Duration,
    ) -> Result<Result<Receipt, Refusal>, LedgerError> {
        if !self.owed.is_empty() {
            self.ledger.adjust(&self.owed, wait)?;
            self.owed.clear();
        }
        let headroom = self.clients.headroom(&holders);
        let charge = |mut guard: Guard| {
            if guard.unit == Unit::Asks {
                guard.limit =
                    guard.limit.map(|limit| limit.saturating_sub(headroom).max(limit.min(1)));
            }
            let (amount, limit) =
                (guard.unit.amount(bill.bound)?, guard.limit.unwrap_or(Charge::LARGEST));
            Some((Charge { bucket: guard.bucket(utc), amount, limit }, guard))
        };
        let guards = self.guards.on(bill.used_for, bill.scope.game.as_deref());
        let (mut charges, guards): (Vec<Charge>, Vec<Guard>) =
            guards.into_iter().filter_map(charge).unzip();
        charges.push(stop::charge());

        if let Some(slots) = self.ledger.reserve(&charges, wait)? {
            let held =
                guards.into_iter().zip(slots).map(|(guard, slot)| (guard.unit, guard.name, slot));
            return Ok(Ok(Receipt { bound: bill.bound, held: held.collect(), holders }));
        }
        if stop::is_on(&mut *self.ledger, wait)? {
            let message =
                "the owner has stopped all spending; `playcall spend --resume` lets it go on";
            return Ok(Err(Refusal::new(Why::Budget, message)));
        }
        let mut refusals = Vec::new();
        for (guard, charge) in guards.iter().zip(&charges) {
            let slots = self.ledger.read(&charge.bucket, wait)?;
            refusals.extend(report::refusal(guard, charge.amount, &slots, utc));
        }
        // The one that lasts longest is the one worth telling.
        let longest =
            refusals.into_iter().max_by_key(|refusal| refusal.retry_in.unwrap_or(Duration::MAX));
        let just_cleared =
            || Refusal::throttled(Why::Budget, "a guard was full of calls in flight", None);
        Ok(Err(longest.unwrap_or_else(just_cleared)))
    }

    /// Replaces a call's reservation with what it cost.
    pub fn settle(&mut self, Receipt { bound, held, holders }: Receipt, settlement: Settlement) {
        let cost = if let Settlement::Cost(cost) = settlement { cost } else { Cost::default() };
        self.clients.replace(&holders, bound, cost);
        let actual = |unit: Unit| match settlement {
            Settlement::Cost(cost) => unit.amount(cost).unwrap_or(0),
            Settlement::Unused => 0,
        };
        let before = self.spent_this_run.nanos().saturating_sub(bound.usd.nanos());
        self.spent_this_run = Usd::from_nanos(before.saturating_add(actual(Unit::Usd)));

        let adjustment = |(unit, bucket, slot): (Unit, String, u64)| {
            let change = actual(unit).cast_signed() - unit.amount(bound)?.cast_signed();
            (change != 0).then_some(Adjustment { bucket, slot, change })
        };
        let adjustments: Vec<_> = held.into_iter().filter_map(adjustment).collect();
        if adjustments.is_empty() {
            return;
        }
        if let Err(cause) = self.ledger.adjust(&adjustments, SETTLING_WAIT) {
            tracing::warn!("a call stays charged at its upper bound: {cause}");
            // A refund is never tried twice, since the first try may have gone through.
            self.owed.extend(adjustments.into_iter().filter(|adjustment| adjustment.change > 0));
        }
    }
}
