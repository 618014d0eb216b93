//! The background driver. These tests run on the real clock, and assert nothing about speed.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use playcall::provider::{Call, Profile, Provider, Reply};
use playcall::{By, Config, Decision, Engine, Rules, Why};

use crate::support::*;

/// Hands each call to the test.
struct Manual(Sender<Call>);

impl Provider for Manual {
    fn profile(&self) -> Profile {
        Profile::hosted("manual").deadline(ms(60_000))
    }

    fn start(&self, call: Call) {
        self.0.send(call).unwrap();
    }
}

fn manual() -> (Engine, Receiver<Call>) {
    let (calls, received) = mpsc::channel();
    (
        Engine::builder(Config::shipped()).provider("manual", Manual(calls)).build().unwrap(),
        received,
    )
}

#[test]
fn ticks_and_polls_go_on_without_allocating_while_the_model_thinks() {
    let (engine, calls) = manual();
    let ticket = engine.ask(lair(1));
    let call = calls.recv().unwrap();
    let idle = allocation_counter::measure(|| {
        for frame in 0..1000 {
            engine.tick(frame, ms(frame));
            assert!(ticket.poll().is_none());
        }
    });
    assert_eq!(idle.count_total, 0);
    call.finish(Ok(Reply::new(chances(0.0, 0.0, 1.0))));
    assert_eq!(pick(&ticket.wait()), "c");
}

#[test]
fn a_provider_learns_that_a_call_is_abandoned_and_dropping_one_is_an_error() {
    let (engine, calls) = manual();
    let ticket = engine.ask(lair(1));
    let call = calls.recv().unwrap();
    assert!(!call.is_abandoned());
    ticket.cancel();
    engine.flush();
    assert!(call.is_abandoned());

    let ticket = engine.ask(lair(2));
    calls.iter().take(3).for_each(drop);
    assert_eq!(ticket.wait().why, Some(Why::Error));
}

#[tokio::test]
async fn a_ticket_can_be_awaited_to_its_answer_or_its_deadline() {
    let (engine, calls) = manual();
    let answered = tokio::spawn(engine.ask(lair(1)).into_future());
    tokio::task::yield_now().await;
    calls.recv().unwrap().finish(Ok(Reply::new(chances(1.0, 0.0, 0.0))));
    assert_eq!(pick(&answered.await.unwrap()), "a");

    let (engine, _held) = manual();
    assert_eq!(engine.ask(lair(2).with(Rules::new().deadline(ms(20)))).await.why, Some(Why::Slow));
}

#[test]
fn many_threads_share_one_scope_while_another_ticks_it() {
    let folder = tempfile::tempdir().unwrap();
    let config =
        config("[asks]\ndeadline_ms = 60000").history_at(folder.path().join("history.jsonl"));
    let engine =
        Engine::builder(config.clone()).provider("simulated", cave_lover(0)).build().unwrap();
    thread::scope(|threads| {
        let ask = || (0..100).all(|n| engine.decide(lair(n)).by == By::Ai);
        let askers: Vec<_> = (0..8).map(|_| threads.spawn(ask)).collect();
        while !askers.iter().all(|asker| asker.is_finished()) {
            engine.tick(1, ms(0));
            thread::yield_now();
        }
        assert!(askers.into_iter().all(|asker| asker.join().unwrap()));
    });
    drop(engine);
    assert_eq!(config.read_history(1000).unwrap().len(), 800);
}
