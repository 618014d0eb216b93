//! A reserve and its settle on SQLite, new and after a month, beside a bare counter in SQLite.

use std::error::Error;
use std::time::{Duration, Instant};

use playcall_core::guard::{Adjustment, Bucket, Charge, Ledger};
use playcall_store::ledger::SqliteLedger;

const WAIT: Duration = Duration::from_secs(1);
const DAY: u64 = 24 * 60 * 60;

/// One call's charges under the default guards' windows, at `second`.
fn pair(ledger: &mut SqliteLedger, second: u64) -> Result<(), Box<dyn Error>> {
    let charge = |(name, slot_seconds, earlier, kept): (&str, u64, u64, u64)| {
        let slot = second / slot_seconds;
        let bucket = Bucket {
            name: name.to_owned(),
            slot,
            counts_from: slot - earlier,
            keep_from: slot - kept,
        };
        Charge { bucket, amount: 50_000, limit: Charge::LARGEST }
    };
    let buckets = [
        ("usd_per_hour", 60, 60, 120),
        ("usd_per_day", DAY, 0, 62),
        ("asks_per_minute", 1, 60, 120),
        ("asks_today", DAY, 0, 62),
    ];
    let charges = buckets.map(charge);
    let slots = ledger.reserve(&charges, WAIT)?.ok_or("refused")?;
    let refund = |at: usize| Adjustment {
        bucket: charges[at].bucket.name.clone(),
        slot: slots[at],
        change: -30_000,
    };
    Ok(ledger.adjust(&[refund(0), refund(1)], WAIT)?)
}

fn time(
    name: &str,
    mut work: impl FnMut(u64) -> Result<(), Box<dyn Error>>,
) -> Result<(), Box<dyn Error>> {
    let mut times = Vec::new();
    for second in 0..7200 {
        let started = Instant::now();
        work(second)?;
        times.push(started.elapsed());
    }
    times.sort_unstable();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    println!(
        "{name}: mean {mean:.0?}, p50 {:.0?}, p99 {:.0?}",
        times[times.len() / 2],
        times[times.len() * 99 / 100]
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let (mut ledger, start) =
        (SqliteLedger::new(folder.path().join("ledger.sqlite")), 20_000 * DAY);
    time("a new ledger", |second| pair(&mut ledger, start + second))?;
    (start + DAY..start + 31 * DAY).step_by(10).try_for_each(|second| pair(&mut ledger, second))?;
    time("after a month", |second| pair(&mut ledger, start + 31 * DAY + second))?;

    let bare = rusqlite::Connection::open(folder.path().join("bare.sqlite"))?;
    bare.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE spent AS SELECT 0 \
         AS amount",
    )?;
    let mut add = bare.prepare("UPDATE spent SET amount = amount + ?1")?;
    time("one bare counter", |_| Ok(add.execute([5]).and(add.execute([-3])).map(drop)?))
}
