//! The ledger that every process on one machine shares.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use playcall_core::guard::{Adjustment, Bucket, Charge, Ledger, LedgerError};
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior, params};

use super::forks;

/// Kept in `user_version`.
const VERSION: u32 = 1;
const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS slots (
    bucket TEXT NOT NULL,
    slot INTEGER NOT NULL,
    amount INTEGER NOT NULL,
    PRIMARY KEY (bucket, slot)
) STRICT, WITHOUT ROWID";

/// A ledger in an SQLite file, which is opened on first use and again after any error.
#[derive(Debug)]
pub struct SqliteLedger {
    path: PathBuf,
    /// Made on first use, so that it belongs to the process that uses it.
    slot: Option<Arc<forks::Slot>>,
}

type Attempt<T> = Result<T, Box<dyn Error>>;

impl SqliteLedger {
    /// The ledger at `path`, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), slot: None }
    }

    /// Runs `work` in a transaction, trying until `wait` has passed while others hold the lock.
    fn transact<T>(
        &mut self,
        behavior: TransactionBehavior,
        wait: Duration,
        work: impl Fn(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T, LedgerError> {
        let started = Instant::now();
        let slot = self.slot()?;
        let mut connection = slot.lock();
        // SQLite's own busy handler skips some locks, and sleeps far longer than any is held.
        let mut pause = Duration::from_micros(100);
        loop {
            let error = match self.attempt(&mut connection, behavior, &work) {
                Ok(done) => return Ok(done),
                Err(error) => error,
            };
            let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
            if code == Some(ErrorCode::DatabaseBusy) && started.elapsed() + pause < wait {
                thread::sleep(pause);
                pause = (pause * 2).min(Duration::from_millis(5));
                continue;
            }
            *connection = None;
            let cure = match code {
                Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
                    "; moving it away starts a new one, which forgets today's spending"
                }
                _ => "",
            };
            return Err(LedgerError(format!("{}: {error}{cure}", self.path.display())));
        }
    }

    fn slot(&mut self) -> Result<Arc<forks::Slot>, LedgerError> {
        let slot = match self.slot.take() {
            Some(slot) => slot,
            None => forks::new_slot()
                .map_err(|cause| LedgerError(format!("{}: {cause}", self.path.display())))?,
        };
        Ok(self.slot.insert(slot).clone())
    }

    fn attempt<T>(
        &self,
        slot: &mut Option<Connection>,
        behavior: TransactionBehavior,
        work: &impl Fn(&Transaction) -> rusqlite::Result<T>,
    ) -> Attempt<T> {
        let connection = match slot.take() {
            Some(connection) => connection,
            None => self.open()?,
        };
        let transaction = slot.insert(connection).transaction_with_behavior(behavior)?;
        let done = work(&transaction)?;
        transaction.commit()?;
        Ok(done)
    }

    fn open(&self) -> Attempt<Connection> {
        self.path.parent().map(fs::create_dir_all).transpose()?;
        let connection = Connection::open(&self.path)?;
        connection.busy_timeout(Duration::ZERO)?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            // Each commit copies whole pages to the log, and the rows are few and small.
            0 => connection.execute_batch(&format!(
                "PRAGMA page_size = 1024; PRAGMA journal_mode = WAL;
                 BEGIN IMMEDIATE; {SCHEMA}; PRAGMA user_version = {VERSION}; COMMIT"
            ))?,
            VERSION => {}
            _ => return Err("it was written by a newer release of Playcall".into()),
        }
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        Ok(connection)
    }
}

fn signed(amount: u64) -> i64 {
    i64::try_from(amount).unwrap_or(i64::MAX)
}

impl Ledger for SqliteLedger {
    fn reserve(
        &mut self,
        charges: &[Charge],
        wait: Duration,
    ) -> Result<Option<Vec<u64>>, LedgerError> {
        self.transact(TransactionBehavior::Immediate, wait, |ledger| {
            let mut count = ledger.prepare_cached(
                "SELECT coalesce(sum(amount), 0), coalesce(max(slot), -1) FROM slots
                 WHERE bucket = ?1 AND slot >= ?2",
            )?;
            let mut latest_slots = Vec::new();
            for Charge { bucket, amount, limit } in charges {
                let (held, latest): (i64, i64) = count
                    .query_row(params![bucket.name, signed(bucket.counts_from)], |row| {
                        row.try_into()
                    })?;
                if held.saturating_add(signed(*amount)) > signed(*limit) {
                    return Ok(None);
                }
                latest_slots.push(latest);
            }

            let mut add = ledger.prepare_cached(
                "INSERT INTO slots VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET amount = amount \
                 + ?3",
            )?;
            let mut slots = Vec::new();
            for (Charge { bucket, amount, .. }, latest) in charges.iter().zip(latest_slots) {
                let slot = latest.max(signed(bucket.slot));
                if *amount > 0 || slot > latest {
                    add.execute(params![bucket.name, slot, signed(*amount)])?;
                }
                if slot > latest {
                    let mut forget = ledger
                        .prepare_cached("DELETE FROM slots WHERE bucket = ?1 AND slot < ?2")?;
                    forget.execute(params![bucket.name, signed(bucket.keep_from)])?;
                }
                slots.push(slot.unsigned_abs());
            }
            Ok(Some(slots))
        })
    }

    fn adjust(&mut self, adjustments: &[Adjustment], wait: Duration) -> Result<(), LedgerError> {
        self.transact(TransactionBehavior::Immediate, wait, |ledger| {
            let mut adjust = ledger.prepare_cached(
                "UPDATE slots SET amount = max(0, amount + ?3) WHERE bucket = ?1 AND slot = ?2",
            )?;
            adjustments.iter().try_for_each(|Adjustment { bucket, slot, change }| {
                adjust.execute(params![bucket, signed(*slot), change]).map(drop)
            })
        })
    }

    fn read(&mut self, bucket: &Bucket, wait: Duration) -> Result<Vec<(u64, u64)>, LedgerError> {
        // A game whose models are all free only ever reads, and is left no file for it.
        if self.slot.is_none() && matches!(self.path.try_exists(), Ok(false)) {
            return Ok(Vec::new());
        }
        self.transact(TransactionBehavior::Deferred, wait, |ledger| {
            let mut read = ledger.prepare_cached(
                "SELECT slot, amount FROM slots WHERE bucket = ?1 AND slot >= ?2 ORDER BY slot",
            )?;
            let unsigned =
                |(slot, amount): (i64, i64)| (slot.unsigned_abs(), amount.unsigned_abs());
            let rows = read.query_map(params![bucket.name, signed(bucket.counts_from)], |row| {
                row.try_into()
            })?;
            rows.map(|row| row.map(unsigned)).collect()
        })
    }
}
