//! The switch that stops all spending. It is a bucket, so whoever shares the ledger obeys it.

use std::time::Duration;

use super::{Adjustment, Bucket, Charge, Ledger, LedgerError};

fn bucket() -> Bucket {
    Bucket { name: "stopped".to_owned(), slot: 0, counts_from: 0, keep_from: 0 }
}

/// Fits only while the bucket is empty.
pub(super) fn charge() -> Charge {
    Charge { bucket: bucket(), amount: 0, limit: 0 }
}

pub(super) fn is_on(ledger: &mut dyn Ledger, wait: Duration) -> Result<bool, LedgerError> {
    Ok(ledger.read(&bucket(), wait)?.iter().any(|(_, amount)| *amount > 0))
}

pub(super) fn set(ledger: &mut dyn Ledger, on: bool, wait: Duration) -> Result<(), LedgerError> {
    match on {
        true => ledger.reserve(&[Charge { bucket: bucket(), amount: 1, limit: 1 }], wait).map(drop),
        false => ledger.adjust(&[Adjustment { bucket: bucket().name, slot: 0, change: -1 }], wait),
    }
}
