use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use playcall_core::guard::{Adjustment, Bucket, Charge, Ledger, LedgerError};

/// A ledger that lasts as long as its engine, for simulated money.
#[derive(Debug, Default)]
pub struct MemoryLedger(HashMap<String, BTreeMap<u64, u64>>);

impl MemoryLedger {
    fn counted(&self, bucket: &Bucket) -> impl Iterator<Item = (u64, u64)> {
        let slots = self.0.get(&bucket.name).into_iter();
        slots.flat_map(|slots| slots.range(bucket.counts_from..)).map(|(slot, held)| (*slot, *held))
    }
}

impl Ledger for MemoryLedger {
    fn reserve(
        &mut self,
        charges: &[Charge],
        _: Duration,
    ) -> Result<Option<Vec<u64>>, LedgerError> {
        let fits = |charge: &Charge| {
            let held = self.counted(&charge.bucket).map(|(_, held)| held);
            held.fold(charge.amount, u64::saturating_add) <= charge.limit
        };
        if !charges.iter().all(fits) {
            return Ok(None);
        }
        let make = |Charge { bucket, amount, .. }: &Charge| {
            let slots = self.0.entry(bucket.name.clone()).or_default();
            *slots = slots.split_off(&bucket.keep_from);
            let slot = slots.keys().copied().fold(bucket.slot, u64::max);
            *slots.entry(slot).or_default() += amount;
            slot
        };
        Ok(Some(charges.iter().map(make).collect()))
    }

    fn adjust(&mut self, adjustments: &[Adjustment], _: Duration) -> Result<(), LedgerError> {
        for Adjustment { bucket, slot, change } in adjustments {
            if let Some(held) = self.0.get_mut(bucket).and_then(|slots| slots.get_mut(slot)) {
                *held = held.saturating_add_signed(*change);
            }
        }
        Ok(())
    }

    fn read(&mut self, bucket: &Bucket, _: Duration) -> Result<Vec<(u64, u64)>, LedgerError> {
        Ok(self.counted(bucket).collect())
    }
}
