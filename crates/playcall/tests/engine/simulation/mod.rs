//! Seeded worlds in which everything goes wrong. Providers are slow, lie, fail and vanish. The
//! ledger stalls. The game cancels, its clocks jump, and it restarts or crashes.
//!
//! In every one, each ticket ends once with a legal answer and a record, and no cap is passed.
//! `SIMULATED_DECISIONS` sets how many there are in all, and `SIMULATION_SEED` the first seed.

mod game;
mod vendors;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use std::{env, thread};

use game::{LONGEST_DEADLINE, World};
use vendors::Bill;

const DECISIONS_IN_A_WORLD: u64 = 5000;
const MINUTE: Duration = Duration::from_secs(60);

/// In billionths of a dollar. The day's is low enough to be reached in a world's few hours.
const HOURLY_CAP: u64 = 40_000_000;
const DAILY_CAP: u64 = 70_000_000;
const RUN_CAP: u64 = 35_000_000;
const CALLS_A_MINUTE: u64 = 12;

fn guards() -> String {
    let [hour, day, run] = [HOURLY_CAP, DAILY_CAP, RUN_CAP].map(|nanos| nanos as f64 / 1e9);
    format!(
        "[guards]\nasks_per_minute = {CALLS_A_MINUTE}\nusd_per_hour = {hour}\n\
         usd_per_day = {day}\nusd_per_run = {run}"
    )
}

fn setting(name: &str, usual: u64) -> u64 {
    env::var(name).map_or(usual, |text| text.parse().unwrap())
}

struct TellSeedOnFailure(u64);

impl Drop for TellSeedOnFailure {
    fn drop(&mut self) {
        if thread::panicking() {
            let seed = self.0;
            eprintln!(
                "To see this again: SIMULATION_SEED={seed} cargo test -p playcall simulation"
            );
        }
    }
}

/// A call is counted when it is reserved, which may be up to a deadline before it is made.
fn most_in_any(window: Duration, bills: &[Bill], amount: fn(&Bill) -> u64) -> u64 {
    let from = |first: usize| {
        let ends = bills[first].at + window - LONGEST_DEADLINE;
        bills[first..].iter().take_while(|bill| bill.at < ends).map(amount).sum()
    };
    (0..bills.len()).map(from).max().unwrap_or(0)
}

fn most_in_a_group(bills: &[Bill], group: fn(&Bill) -> Option<u64>) -> u64 {
    let mut totals = BTreeMap::new();
    for bill in bills {
        if let Some(group) = group(bill) {
            *totals.entry(group).or_default() += bill.nanos;
        }
    }
    totals.into_values().max().unwrap_or(0)
}

#[test]
fn every_ticket_ends_once_in_a_legal_answer_and_no_cap_is_passed() {
    let worlds = setting("SIMULATED_DECISIONS", 30_000).div_ceil(DECISIONS_IN_A_WORLD);
    let caps = [CALLS_A_MINUTE, HOURLY_CAP, DAILY_CAP, RUN_CAP];
    let (mut paths, mut highest) = (BTreeSet::new(), [0; 4]);
    for seed in (setting("SIMULATION_SEED", 0)..).take(worlds as usize) {
        let _tell = TellSeedOnFailure(seed);
        let mut world = World::new(seed);
        world.play(DECISIONS_IN_A_WORLD);
        world.assert_each_ask_ended_once_and_was_recorded();

        let mut bills = world.vendors.bills();
        bills.sort_by_key(|bill| bill.at);
        let billed = [
            most_in_any(MINUTE, &bills, |_| 1),
            most_in_any(60 * MINUTE, &bills, |bill| bill.nanos),
            most_in_a_group(&bills, |bill| bill.day),
            most_in_a_group(&bills, |bill| Some(bill.run)),
        ];
        for (at, cap) in caps.into_iter().enumerate() {
            assert!(billed[at] <= cap, "billed {billed:?}, and the caps are {caps:?}");
            highest[at] = highest[at].max(billed[at]);
        }
        paths.append(&mut world.paths);
    }

    // It proves something only if each cap was pressed, and each way of ending was seen.
    assert!((0..4).all(|at| highest[at] > caps[at] * 2 / 3), "{highest:?} of {caps:?}");
    let ways = "ai local understudy asked reused slow error budget pace busy stale unsure no-ai";
    for way in ways.split(' ') {
        assert!(paths.contains(way), "{way} never happened: {paths:?}");
    }
    println!(
        "{} decisions; the most billed was {highest:?} of {caps:?}",
        worlds * DECISIONS_IN_A_WORLD
    );
}
