//! The interface to the counters that processes share.

use std::pin::Pin;
use std::time::Duration;

/// A named counter over a window of time, which is cut into equal slots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bucket {
    /// Unique within a ledger.
    pub name: String,
    /// The slot that the present falls in.
    pub slot: u64,
    /// The earliest slot that counts. Every later one does, even past `slot`, so that a clock
    /// that jumps back frees nothing.
    pub counts_from: u64,
    /// Earlier slots may be forgotten.
    pub keep_from: u64,
}

/// An amount to add to a bucket, if that keeps it within its limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Charge {
    /// Where it goes.
    pub bucket: Bucket,
    /// How much.
    pub amount: u64,
    /// The most that the slots which count may then hold together.
    pub limit: u64,
}

impl Charge {
    /// No amount or limit is larger, so that any ledger can add a few exactly, even in doubles.
    pub const LARGEST: u64 = 1 << 50;
}

/// A correction to a slot that was charged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adjustment {
    /// The bucket's name.
    pub bucket: String,
    /// The slot that [`Ledger::reserve`] named.
    pub slot: u64,
    /// What to add. A slot never goes below zero, and a forgotten one stays forgotten.
    pub change: i64,
}

/// Why a ledger could not be used. The text names the ledger, and holds no password.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LedgerError(pub String);

/// Counters that change atomically. Each method gives up after `wait`.
///
/// A change must be stored by the time that its method returns, since a paid call starts then.
pub trait Ledger: Send {
    /// Makes all of the charges, or none if any would pass its limit. Returns the slot that each
    /// went to: its bucket's present one, or the latest in use if that is later.
    fn reserve(
        &mut self,
        charges: &[Charge],
        wait: Duration,
    ) -> Result<Option<Vec<u64>>, LedgerError>;

    /// Makes all of the adjustments, whatever the limits.
    fn adjust(&mut self, adjustments: &[Adjustment], wait: Duration) -> Result<(), LedgerError>;

    /// Each slot that counts and its amount, earliest first.
    fn read(&mut self, bucket: &Bucket, wait: Duration) -> Result<Vec<(u64, u64)>, LedgerError>;
}

/// An answer that an [`AsyncLedger`] has yet to give.
pub type LedgerFuture<'a, T> = Pin<Box<dyn Future<Output = Result<T, LedgerError>> + Send + 'a>>;

/// A [`Ledger`] that may answer later, for a host that cannot block.
///
/// The engine polls each future itself, with no runtime, and one at a time. It drops one that is
/// still pending after `wait`, and counts that as a failure.
pub trait AsyncLedger: Send {
    /// As [`Ledger::reserve`]. The paid call starts only once this has finished.
    fn reserve<'a>(
        &'a mut self,
        charges: &'a [Charge],
        wait: Duration,
    ) -> LedgerFuture<'a, Option<Vec<u64>>>;

    /// As [`Ledger::adjust`].
    fn adjust<'a>(
        &'a mut self,
        adjustments: &'a [Adjustment],
        wait: Duration,
    ) -> LedgerFuture<'a, ()>;

    /// As [`Ledger::read`].
    fn read<'a>(
        &'a mut self,
        bucket: &'a Bucket,
        wait: Duration,
    ) -> LedgerFuture<'a, Vec<(u64, u64)>>;
}
