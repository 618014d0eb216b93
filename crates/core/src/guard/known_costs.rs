//! What providers have turned out to charge, where that is more than their price says.
//!
//! It is kept in the ledger. Otherwise each new process would learn it by overspending once.

use std::collections::HashMap;
use std::time::Duration;

use super::limits::UTC_DAY;
use super::report::total;
use super::{AsyncLedger, Bill, Bucket, Charge, LedgerError};
use crate::cost::Cost;
use crate::money::Usd;
use crate::time::Time;

/// How long it may take a process to hear what another has learned.
pub(crate) const LOOK_AGAIN_AFTER: Duration = Duration::from_secs(60);
const MOST_TRIES_TO_STORE: usize = 4;

#[derive(Default)]
pub(super) struct KnownCosts(HashMap<u64, Account>);

struct Account {
    has_price: bool,
    /// With a price, the highest percent of its bound that a call has cost. With none, the highest
    /// cost that a reply has stated, in billionths of a dollar.
    highest: u64,
    is_stored: bool,
    looked_up_at: Option<Duration>,
}

impl Account {
    /// Each slot holds one day's `highest`.
    fn bucket(&self, account: u64, utc: Duration) -> Bucket {
        let what = if self.has_price { "overrun_percent" } else { "stated_cost" };
        UTC_DAY.bucket(format!("{what} ({account:016x})"), utc)
    }
}

impl KnownCosts {
    fn account(&mut self, bill: &Bill) -> &mut Account {
        let has_price = bill.priced.is_some();
        let highest = if has_price { 100 } else { 0 };
        let as_priced = Account { has_price, highest, is_stored: true, looked_up_at: None };
        self.0.entry(bill.account).or_insert(as_priced)
    }

    /// Reads what other processes have learned of a provider, unless that was done lately.
    pub(super) async fn look_up(
        &mut self,
        bill: &Bill,
        ledger: &mut dyn AsyncLedger,
        time: Time,
        wait: Duration,
    ) -> Result<(), LedgerError> {
        let account = self.account(bill);
        if account.looked_up_at.is_some_and(|at| time.running < at + LOOK_AGAIN_AFTER) {
            return Ok(());
        }
        let mut bucket = account.bucket(bill.account, time.utc);
        // An overrun lapses with its day. That a provider charges at all is never forgotten.
        if !account.has_price {
            bucket.counts_from = 0;
        }
        let read = ledger.read(&bucket, wait).await;
        // A priced call is refused on a failure, and looks again. A free one should not wait twice.
        if read.is_ok() || !account.has_price {
            account.looked_up_at = Some(time.running);
        }
        for (_, highest) in read? {
            account.highest = account.highest.max(highest);
        }
        Ok(())
    }

    /// What to reserve for a call; `None` if, for all that is known, it is free.
    pub(super) fn bound(&mut self, bill: &Bill) -> Option<Cost> {
        match (bill.priced, self.account(bill).highest) {
            (Some(priced), percent) => Some(priced.times_percent(percent)),
            (None, 0) => None,
            (None, nanos) => Some(Cost { usd: Usd::from_nanos(nanos), micro_neurons: None }),
        }
    }

    pub(super) fn learn(&mut self, bill: &Bill, cost: Cost) {
        let seen = bill.priced.map_or(cost.usd.nanos(), |priced| cost.percent_of(priced));
        let account = self.account(bill);
        if seen > account.highest {
            (account.highest, account.is_stored) = (seen, false);
        }
    }

    /// Tells the ledger what it has yet to hear.
    pub(super) async fn store(
        &mut self,
        ledger: &mut dyn AsyncLedger,
        utc: Duration,
        wait: Duration,
    ) -> Result<(), LedgerError> {
        for (id, account) in self.0.iter_mut().filter(|(_, account)| !account.is_stored) {
            let (bucket, limit) = (account.bucket(*id, utc), account.highest.min(Charge::LARGEST));
            // The limit refuses the top-up if another process has made its own meanwhile.
            for _ in 0..MOST_TRIES_TO_STORE {
                let amount = limit.saturating_sub(total(&ledger.read(&bucket, wait).await?));
                let top_up = Charge { bucket: bucket.clone(), amount, limit };
                if amount == 0 || ledger.reserve(&[top_up], wait).await?.is_some() {
                    break;
                }
            }
            account.is_stored = true;
        }
        Ok(())
    }
}
