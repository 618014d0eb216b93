//! The switch that stops all spending. It is a bucket, so whoever shares the ledger obeys it.
//!
//! A ledger that has been emptied looks as if the owner had resumed. To tell the two apart, whoever
//! sees or moves the switch leaves a dated mark in another bucket. If the stop has gone and the
//! mark has too, then nobody resumed, and the stop is put back.

use std::time::Duration;

use super::{Adjustment, AsyncLedger, Bucket, Charge, LedgerError};

#[derive(Default)]
pub(super) struct StopSwitch {
    /// The slot of the mark that was left on seeing the stop, until it is known to be lifted.
    seen: Option<u64>,
}

fn switch() -> Bucket {
    Bucket { name: "stopped".to_owned(), slot: 0, counts_from: 0, keep_from: 0 }
}

/// Only the latest mark matters, so no other is kept.
fn marks(second: u64) -> Bucket {
    Bucket { name: "stop_marks".to_owned(), slot: second, counts_from: second, keep_from: second }
}

async fn leave_mark(
    ledger: &mut dyn AsyncLedger,
    utc: Duration,
    wait: Duration,
) -> Result<Option<u64>, LedgerError> {
    let bucket = marks(utc.as_secs().min(Charge::LARGEST));
    let slots =
        ledger.reserve(&[Charge { bucket, amount: 1, limit: Charge::LARGEST }], wait).await?;
    Ok(slots.unwrap_or_default().first().copied())
}

impl StopSwitch {
    /// A charge that fits only while spending is not stopped.
    pub(super) fn charge() -> Charge {
        Charge { bucket: switch(), amount: 0, limit: 0 }
    }

    pub(super) fn was_on(&self) -> bool {
        self.seen.is_some()
    }

    pub(super) async fn is_on(
        &mut self,
        ledger: &mut dyn AsyncLedger,
        utc: Duration,
        wait: Duration,
    ) -> Result<bool, LedgerError> {
        if ledger.read(&switch(), wait).await?.iter().any(|(_, amount)| *amount > 0) {
            if self.seen.is_none() {
                // A ledger that is too full to be marked has still said that the stop is on.
                self.seen = leave_mark(ledger, utc, wait).await.unwrap_or_default();
            }
            return Ok(true);
        }
        let Some(seen) = self.seen else { return Ok(false) };
        if !ledger.read(&marks(seen), wait).await?.is_empty() {
            self.seen = None;
            return Ok(false);
        }
        self.set(true, ledger, utc, wait).await?;
        tracing::warn!(
            "the ledger was emptied while spending was stopped, and has forgotten what was spent; \
             spending stays stopped until `playcall spend --resume`"
        );
        Ok(true)
    }

    pub(super) async fn set(
        &mut self,
        on: bool,
        ledger: &mut dyn AsyncLedger,
        utc: Duration,
        wait: Duration,
    ) -> Result<(), LedgerError> {
        if on {
            ledger.reserve(&[Charge { bucket: switch(), amount: 1, limit: 1 }], wait).await?;
            self.seen = leave_mark(ledger, utc, wait).await?;
        } else {
            // The mark goes first, so that nobody finds the stop gone without it.
            leave_mark(ledger, utc, wait).await?;
            ledger
                .adjust(&[Adjustment { bucket: switch().name, slot: 0, change: -1 }], wait)
                .await?;
            self.seen = None;
        }
        Ok(())
    }
}
