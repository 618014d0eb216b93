//! What processes learn from each other through the ledger, and how they cope when it fails.

use std::time::Duration;

use playcall::host::Host;
use playcall::provider::{Profile, Reply, Usage};
use playcall::{By, Config, Engine, SimulatedModel, Usd, Why};

use crate::own_parts::*;
use crate::support::*;

const DIME: Usd = Usd::from_nanos(100_000_000);

fn charging_a_dime(profile: Profile, delay_ms: u64) -> SimulatedModel {
    let reply = Reply::new(chances(1.0, 0.0, 0.0)).usage(Usage::new(400, 0)).cost(DIME);
    SimulatedModel::scripted(move |_| (ms(delay_ms), Ok(reply.clone()))).with_profile(profile)
}

fn process(ledger: &SharedLedger, model: &SimulatedModel) -> Engine {
    let host = Host::simulated(noon()).async_ledger(ledger.clone());
    let engine = Engine::builder(Config::shipped()).provider("p", model.clone()).host(host);
    let engine = engine.build().unwrap();
    engine.tick(0, Duration::ZERO);
    engine
}

fn spent(engine: &Engine, guard: &str) -> f64 {
    engine.spending().unwrap().iter().find(|line| line.guard == guard).unwrap().spent
}

#[test]
fn what_one_process_learns_of_a_providers_costs_holds_the_next_to_the_cap() {
    for profile in [Profile::local("no price"), priced("far too low a price")] {
        let (ledger, model) = (SharedLedger::default(), charging_a_dime(profile, 10));
        for n in 0..30 {
            process(&ledger, &model).decide(lair(n % 10));
        }
        let last = process(&ledger, &model);
        assert_eq!((model.calls(), spent(&last, "usd_per_hour")), (2, 0.2));
        assert_eq!(spent(&last, "asks_today"), 2.0);
    }
}

#[test]
fn the_stop_holds_a_provider_that_has_charged_and_spares_one_that_has_not() {
    let (ledger, model) = (SharedLedger::default(), charging_a_dime(Profile::local("m"), 10));
    let first = process(&ledger, &model);
    first.decide(lair(1));
    first.stop_spending(true).unwrap();
    assert_eq!(process(&ledger, &model).decide(lair(2)).why, Some(Why::Budget));
    assert_eq!(process(&ledger, &cave_lover(10)).decide(lair(2)).by, By::Ai);
}

#[test]
fn a_cost_that_is_stated_after_the_call_was_given_up_is_still_counted() {
    for profile in [Profile::local("no price"), priced("paid")] {
        let engine = process(&SharedLedger::default(), &charging_a_dime(profile, 20_000));
        assert_eq!(engine.decide(lair(1)).why, Some(Why::Slow));
        engine.tick(1, ms(30_000));
        assert_eq!((spent(&engine, "usd_per_day"), spent(&engine, "asks_today")), (0.1, 1.0));
    }
}

#[test]
fn a_free_provider_needs_no_ledger_and_a_cost_that_it_states_meanwhile_is_owed() {
    let (ledger, model) = (SharedLedger::default(), charging_a_dime(Profile::local("m"), 10));
    ledger.set(LedgerMood::Down);
    let engine = process(&ledger, &model);
    assert_eq!([1, 2].map(|n| engine.decide(lair(n)).why), [None, Some(Why::Budget)]);
    assert_eq!(engine.ledger_outage().as_deref(), Some("it is down"));

    // With no further ask, it finds the ledger again by itself.
    ledger.set(LedgerMood::Prompt);
    engine.tick(1, ms(3000));
    engine.tick(2, ms(3016));
    assert_eq!((engine.ledger_outage(), spent(&engine, "usd_per_day")), (None, 0.1));
}

#[test]
fn a_stop_that_was_seen_outlives_an_emptied_ledger_until_the_owner_resumes() {
    let (ledger, model) = (SharedLedger::default(), cave_lover(10).with_profile(priced("paid")));
    let (server, owner) = (process(&ledger, &model), || process(&ledger, &model));
    owner().stop_spending(true).unwrap();
    assert_eq!(server.decide(lair(1)).why, Some(Why::Budget));

    ledger.empty();
    assert_eq!(server.decide(lair(2)).why, Some(Why::Budget));
    assert!(owner().is_spending_stopped().unwrap(), "it is put back for everyone");

    // A resume counts even if the server never saw the ledger empty.
    ledger.empty();
    owner().stop_spending(false).unwrap();
    assert_eq!(server.decide(lair(3)).by, By::Ai);
    ledger.empty();
    assert_eq!(server.decide(lair(4)).by, By::Ai);
}
