//! Retries and the breaker.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use playcall::provider::{Failure, Reply};
use playcall::{By, Decision, Rules, SimulatedModel, Why};

use crate::support::*;

/// Fails until `mends_at`, and logs the millisecond at which each call starts.
fn failing(failure: Failure, mends_at: Duration) -> (Game, Arc<Mutex<Vec<u128>>>) {
    let starts = Arc::new(Mutex::new(Vec::new()));
    let log = starts.clone();
    let model = SimulatedModel::scripted(move |call| {
        log.lock().unwrap().push(call.started().as_millis());
        let reply = Reply::new(chances(1.0, 0.0, 0.0));
        (ms(20), if call.started() < mends_at { Err(failure.clone()) } else { Ok(reply) })
    });
    (Game::new(model), starts)
}

#[test]
fn a_passing_fault_is_retried_with_growing_waits_and_three_calls_at_most() {
    let (mut game, _) = failing(Failure::transient("overloaded"), ms(250));
    assert_eq!((game.decide(lair(1)).by, game.model.calls()), (By::Ai, 3));

    let (mut game, starts) = failing(Failure::lost("reset"), Duration::MAX);
    assert_eq!(path(&game.decide(lair(1))), "floor default error");
    let [first, second, third] = starts.lock().unwrap()[..] else { panic!("not three calls") };
    assert!(second - first >= 120 && third - second >= 220);
}

#[test]
fn what_is_refused_for_good_is_not_retried() {
    for failure in [Failure::refused("bad schema"), Failure::denied("wrong key")] {
        let (mut game, _) = failing(failure, Duration::MAX);
        assert_eq!((game.decide(lair(1)).why, game.model.calls()), (Some(Why::Error), 1));
    }
}

#[test]
fn retry_after_is_honoured_by_every_ask_and_only_within_the_deadline() {
    let (mut game, starts) = failing(Failure::transient("too many").retry_after(ms(2000)), ms(1));
    let hasty = game.decide(lair(1).with(Rules::new().deadline(ms(1000))));
    assert_eq!((hasty.why, hasty.retry_ms, hasty.ms), (Some(Why::Error), Some(2000), 20));
    assert_eq!(
        path(&game.decide(lair(2).with(Rules::new().deadline(ms(1000))))),
        "floor throttled error"
    );
    assert_eq!(game.decide(lair(3)).by, By::Ai);
    assert_eq!(*starts.lock().unwrap(), [0, 2020]);
}

/// Asks once a second for twelve minutes, of a provider that mends after ten.
fn outage(failure: Failure) -> (Vec<playcall::Decided>, usize) {
    let (mut game, starts) = failing(failure, ms(600_000));
    let ask = |second| {
        let ticket = game.engine.ask(lair(second));
        game.play(1000);
        game.land(&ticket)
    };
    let results = (0..720).map(ask).collect();
    let calls_in_outage = starts.lock().unwrap().iter().filter(|at| **at < 600_000).count();
    (results, calls_in_outage)
}

#[test]
fn ten_minutes_out_of_credit_say_budget_raise_no_storm_and_end_unaided() {
    let (results, calls) = outage(Failure::out_of_credit("the account is out of credit"));
    for decided in &results[..600] {
        assert_eq!(decided.why, Some(Why::Budget));
        assert!(decided.message.as_ref().unwrap().contains("out of credit"));
    }
    assert!(calls <= 15, "{calls} calls");
    assert!(results[661..].iter().all(|decided| decided.by == By::Ai));
}

#[test]
fn the_breaker_stops_a_retry_storm_and_recovers() {
    let (results, calls) = outage(Failure::transient("overloaded"));
    assert_eq!(path(&results[300]), "floor throttled error");
    assert!(calls <= 20, "{calls} calls");
    assert!(results[661..].iter().all(|decided| decided.by == By::Ai));
}

#[test]
fn one_callers_bad_requests_do_not_trip_the_breaker() {
    let (mut game, _) = failing(Failure::refused("bad schema"), ms(400));
    (0..20).for_each(|n| drop(game.decide(lair(n))));
    assert_eq!((game.decide(lair(99)).by, game.model.calls()), (By::Ai, 21));
}
