//! An understudy answers faster than the worker can record.

use playcall::host::Host;
use playcall::{By, Config, Decision, Engine, Request, State, Untyped};

use crate::own_parts::*;
use crate::routes::LAIRS;
use crate::support::*;

/// Together they are several times what any backlog holds.
const ASKS: usize = 400;

fn large_ask() -> Untyped {
    let padded = format!("{}5", " ".repeat(100_000));
    Request::new(State::from_json(padded), lair(0).request().questions().clone()).into()
}

fn engine_on(host: Host) -> (Engine, Shelf) {
    let shelf = Shelf::default();
    let builder = Engine::builder(Config::shipped()).provider("pupil", LAIRS.clone());
    (builder.host(host.history(shelf.clone())).build().unwrap(), shelf)
}

#[test]
fn waiting_calls_lose_no_record_under_any_host() {
    for host in [Host::native(), Host::simulated(noon()), WallClock::at(noon()).pumped()] {
        let (engine, shelf) = engine_on(host);
        assert!((0..ASKS).all(|_| engine.decide(large_ask()).by == By::Understudy));
        engine.flush();
        assert_eq!((shelf.lines(), engine.unrecorded()), (ASKS, 0));
    }
}

#[tokio::test]
async fn nor_do_awaited_ones() {
    let (engine, shelf) = engine_on(Host::simulated(noon()));
    for _ in 0..ASKS {
        engine.ask(large_ask()).await;
    }
    engine.flush();
    assert_eq!(shelf.lines(), ASKS);
}

#[test]
fn a_frame_that_asks_too_much_is_still_answered_and_counts_what_it_drops() {
    let (engine, shelf) = engine_on(Host::simulated(noon()));
    let tickets = Vec::from_iter((0..ASKS).map(|_| engine.ask(large_ask())));
    engine.tick(1, ms(16));
    assert!(tickets.iter().all(|ticket| ticket.poll().unwrap().by == By::Understudy));
    engine.flush();
    assert!(engine.unrecorded() > 0);
    assert_eq!(shelf.lines() + engine.unrecorded() as usize, ASKS);
}
