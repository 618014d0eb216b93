//! What sets the pumped host apart, and the parts that any host can be given.

use std::io::Cursor;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use playcall::host::Host;
use playcall::provider::{Profile, Reply};
use playcall::{By, Config, Engine, Replay, Status, Why};

use crate::own_parts::*;
use crate::support::*;

fn pumped(host: Host, profile: Profile) -> (Engine, HeldCalls) {
    let model = HeldCalls::new(profile);
    let builder = Engine::builder(Config::shipped()).provider("held", model.clone());
    (builder.host(host).build().unwrap(), model)
}

fn finish(model: &HeldCalls) {
    let [call] = model.take().try_into().unwrap();
    call.finish(Ok(Reply::new(chances(0.0, 0.0, 1.0))));
}

#[test]
fn a_pumped_host_works_in_a_tick_and_when_a_reply_is_handed_in() {
    let clock = WallClock::at(noon());
    let (engine, model) = pumped(clock.pumped(), Profile::local("one at a time"));
    let tickets = [1, 2].map(|n| engine.ask(lair(n)));
    assert!(model.take().is_empty());
    engine.tick(1, ms(0));
    clock.pass(ms(30));
    finish(&model);
    assert!(tickets[0].poll().is_none(), "an answer lands only at a tick");
    // The second call has started with no tick between.
    finish(&model);
    engine.tick(2, ms(16));
    assert_eq!(
        tickets.map(|ticket| (ticket.poll().unwrap().by, ticket.wait().ms)),
        [(By::Local, 30); 2]
    );
}

#[test]
fn under_a_pumped_host_no_call_blocks_and_decide_pays_for_nothing() {
    let (engine, model) = pumped(WallClock::at(noon()).pumped(), Profile::hosted("silent"));
    let decided = engine.decide(lair(1));
    assert_eq!((path(&decided).as_str(), pick(&decided)), ("floor default slow", "b"));
    assert!(decided.message.unwrap().contains("pumped host") && model.take().is_empty());
    assert_eq!(engine.ask(lair(2)).wait().why, Some(Why::Slow));
    assert_eq!(engine.ready(), Status::Ready);
    engine.flush();
}

#[test]
fn under_a_pumped_host_an_await_ends_with_the_reply_or_at_the_tick_past_its_deadline() {
    let (engine, model) = pumped(WallClock::at(noon()).pumped(), Profile::hosted("held"));
    let context = &mut Context::from_waker(Waker::noop());
    engine.tick(0, ms(0));
    let mut answered = pin!(engine.ask(lair(1)).into_future());
    assert!(answered.as_mut().poll(context).is_pending());
    finish(&model);
    assert!(matches!(answered.poll(context), Poll::Ready(decided) if decided.by == By::Ai));

    let mut unanswered = pin!(engine.ask(lair(2)).into_future());
    assert!(unanswered.as_mut().poll(context).is_pending());
    engine.tick(1, ms(2500));
    assert!(matches!(unanswered.poll(context), Poll::Ready(late) if late.why == Some(Why::Slow)));
}

#[test]
fn a_paid_call_starts_only_once_a_slow_ledger_has_stored_its_reservation() {
    let (clock, ledger) = (WallClock::at(noon()), SharedLedger::default());
    let (engine, model) = pumped(clock.pumped().async_ledger(ledger.clone()), priced("paid"));
    engine.tick(0, ms(0));
    ledger.set(LedgerMood::Silent);
    let ticket = engine.ask(lair(1));
    engine.tick(1, ms(16));
    assert!(model.take().is_empty());
    assert!(engine.spending().unwrap_err().to_string().contains("yet to answer"));
    ledger.set(LedgerMood::Prompt);
    finish(&model);
    assert_eq!(ticket.wait().by, By::Ai);

    ledger.set(LedgerMood::Silent);
    let ticket = engine.ask(lair(2));
    for frame in 2..22 {
        engine.tick(frame, ms(frame * 100));
        clock.pass(ms(100));
    }
    assert_eq!((ticket.poll().unwrap().why, model.take().len()), (Some(Why::Budget), 0));
    assert!(engine.ledger_outage().unwrap().contains("no answer in time"));
}

#[test]
fn history_goes_to_the_hosts_sink_which_may_be_busy_for_a_while() {
    let shelf = Shelf::default();
    let host = Host::simulated(noon()).history(shelf.clone());
    let engine = Engine::builder(Config::shipped()).host(host).build().unwrap();
    *shelf.is_busy.lock() = true;
    for n in 0..10 {
        engine.decide(lair(n));
        engine.flush();
    }
    assert_eq!(shelf.lines(), 0);
    *shelf.is_busy.lock() = false;
    engine.flush();
    assert_eq!((shelf.lines(), engine.unrecorded()), (10, 0));
}

#[test]
fn a_run_is_recorded_to_a_stream_and_replayed_from_one() {
    let (shelf, builder) = (Shelf::default(), || Engine::builder(Config::shipped()));
    let recorder = builder().provider("model", cave_lover(10)).without_threads();
    assert_eq!(pick(&recorder.record_to(shelf.clone()).build().unwrap().decide(lair(1))), "c");

    let stream = Cursor::new(shelf.bytes.lock().clone());
    let engine =
        builder().replay_from(stream).host(WallClock::at(noon()).pumped()).build().unwrap();
    assert_eq!(pick(&engine.decide(lair(1))), "c");
    assert_eq!(engine.replay(), Some(Replay::Finished));

    let error = builder().replay_from(&b"a shopping list"[..]).build().unwrap_err();
    assert_eq!(error.to_string(), "cannot replay the stream: it is not a recording");
}

#[test]
#[cfg(feature = "http")]
fn providers_find_their_keys_in_the_hosts_environment() {
    let status = |key: Option<&'static str>| {
        let table = "[providers.typesafe]\nbase_url = 'http://127.0.0.1:9'\nkey_env = 'PATH'";
        let config = Config::from_toml(table).unwrap().provider("typesafe").without_history();
        let host = Host::simulated(noon()).environment(move |_| key.map(str::to_owned));
        Engine::builder(config).host(host).lazily().build().unwrap().status()
    };
    assert_eq!(status(Some("a key")), Status::Ready);
    assert!(status(None).to_string().contains("set PATH"));
}

#[test]
fn scopes_that_advance_by_the_engines_age_keep_one_time() {
    let engine = Engine::builder(Config::shipped()).host(Host::simulated(noon())).build().unwrap();
    let late_room = engine.scope("room");
    late_room.advance_to(Duration::from_secs(3600));
    late_room.decide(lair(1));
    let an_hour_on = (20_000 * 24 + 13) * 3_600_000;
    assert_eq!(engine.history()[0].at_ms, an_hour_on);
}
