use std::sync::{Arc, Mutex};

use playcall::provider::{Profile, Reply};
use playcall::{By, Decision, Priority, Rules, SimulatedModel, Ticket, Why};

use crate::support::*;

/// Takes one call at a time, and logs the states in the order started.
fn one_at_a_time(delay: u64, profile: Profile) -> (SimulatedModel, Arc<Mutex<Vec<String>>>) {
    let started = Arc::new(Mutex::new(Vec::new()));
    let log = started.clone();
    let model = SimulatedModel::scripted(move |call| {
        log.lock().unwrap().push(call.request().state().as_str().unwrap().to_owned());
        (ms(delay), Ok(Reply::new(chances(0.0, 0.0, 1.0))))
    });
    (model.with_profile(profile), started)
}

#[test]
fn through_a_stall_every_agent_is_answered_by_its_deadline_and_the_urgent_go_first() {
    let stall = ms(3000)..ms(5000);
    let model = SimulatedModel::scripted(move |call| {
        let stalled =
            if stall.contains(&call.started()) { stall.end - call.started() } else { ms(0) };
        (stalled + ms(100), Ok(Reply::new(chances(0.0, 0.0, 1.0))))
    });
    let mut game = Game::with(config("[asks]\nqueue = 4"), model.with_profile(Profile::local("m")));
    let mut open: Vec<(u64, Ticket)> = Vec::new();
    let mut landed = Vec::new();

    // 14 agents take turns, 7 asks a second. Every seventh is urgent.
    for frame in 0..1200 {
        if frame % 14 == 0 && frame < 1000 {
            let priority = if frame / 14 % 7 == 0 { Priority::Urgent } else { Priority::Normal };
            let rules = Rules::new().deadline(ms(1000)).priority(priority);
            open.push((frame, game.engine.ask(lair(frame).with(rules))));
        }
        game.play(10);
        for (asked, ticket) in open.extract_if(.., |(_, ticket)| ticket.poll().is_some()) {
            assert!(game.frame - asked <= 100, "the ask of frame {asked} was late");
            landed.push((asked, ticket.poll().unwrap().by));
        }
        assert!(open.len() <= 5, "one call and four waiting");
    }
    assert_eq!(landed.len(), 72);
    let by_model = landed.iter().filter(|(_, by)| *by == By::Local).map(|(asked, _)| *asked);
    let after_stall: Vec<u64> = by_model.filter(|asked| *asked >= 300).collect();
    assert_eq!(after_stall[0], 490, "the urgent ask overtakes those made before it");
    assert!(landed.iter().all(|(asked, by)| *asked < 600 || *by == By::Local), "it recovers");
}

#[test]
fn priority_orders_the_queue_and_a_full_one_sheds_the_least_urgent() {
    let (model, started) = one_at_a_time(100, Profile::local("m"));
    let mut game = Game::with(config("[asks]\nqueue = 2"), model);
    let asks = [
        ("first", Priority::Low),
        ("low", Priority::Low),
        ("normal", Priority::Normal),
        ("urgent", Priority::Urgent),
    ];
    let tickets = asks
        .map(|(name, priority)| game.engine.ask(lair(name).with(Rules::new().priority(priority))));
    game.play(10);
    assert_eq!(path(tickets[1].poll().unwrap()), "floor throttled busy");
    game.play(500);
    assert_eq!(*started.lock().unwrap(), ["first", "urgent", "normal"]);
}

#[test]
fn what_cannot_finish_in_time_is_refused_at_once() {
    let (model, _) = one_at_a_time(400, Profile::local("m"));
    let mut game = Game::new(model);
    game.decide(lair("learn the speed"));
    let ask = |n: u32| game.engine.ask(lair(n.to_string()).with(Rules::new().deadline(ms(1000))));
    let tickets: Vec<_> = (0..4).map(ask).collect();
    game.play(10);
    let refused = tickets.iter().map(|ticket| ticket.poll().and_then(|decided| decided.why));
    assert!(refused.eq([None, None, Some(Why::Busy), Some(Why::Busy)]));
    assert_eq!(game.land(&tickets[1]).by, By::Local);
}

#[test]
fn a_provider_that_looked_too_slow_is_tried_again() {
    let mut delays = [900].into_iter();
    let model = SimulatedModel::scripted(move |_| {
        (ms(delays.next().unwrap_or(50)), Ok(Reply::new(chances(1.0, 0.0, 0.0))))
    });
    let mut game = Game::new(model);
    game.decide(lair(0));
    let hurried = |n| lair(n).with(Rules::new().deadline(ms(200)));
    assert_eq!(game.decide(hurried(1)).why, Some(Why::Busy));
    game.play(2000);
    assert_eq!(game.decide(hurried(2)).by, By::Ai);
    assert_eq!(game.decide(hurried(3)).by, By::Ai);
}

#[test]
fn scopes_share_the_model_fairly() {
    let (model, started) = one_at_a_time(100, Profile::local("m"));
    let mut game = Game::new(model);
    let quiet = game.engine.scope("quiet");
    let _flood: Vec<_> = (0..10).map(|n| game.engine.ask(lair(format!("flood {n}")))).collect();
    let _honest = quiet.ask(lair("honest"));
    game.play(400);
    assert_eq!(started.lock().unwrap()[..3], ["flood 0", "honest", "flood 1"]);
}

#[test]
fn a_provider_that_yields_starts_urgent_work_at_once() {
    let (model, started) = one_at_a_time(1000, Profile::local("m").yields());
    let mut game = Game::new(model);
    let urgent = Rules::new().priority(Priority::Urgent);
    let _tickets = [
        game.engine.ask(lair("long")),
        game.engine.ask(lair("next")),
        game.engine.ask(lair("now").with(urgent)),
    ];
    game.play(10);
    assert_eq!(*started.lock().unwrap(), ["long", "now"]);
}

#[test]
fn a_cancelled_ask_leaves_the_queue_without_a_call() {
    let (model, started) = one_at_a_time(100, Profile::local("m"));
    let mut game = Game::new(model);
    let _first = game.engine.ask(lair("first"));
    drop(game.engine.ask(lair("dropped")));
    game.play(500);
    assert_eq!(*started.lock().unwrap(), ["first"]);
}

#[test]
fn a_flood_with_no_ticks_is_refused_and_counted() {
    let mut game = Game::new(cave_lover(10));
    let state = "x ".repeat(100_000);
    let tickets: Vec<_> = (0..60).map(|_| game.engine.ask(lair(state.as_str()))).collect();
    game.play(10);
    assert_eq!(tickets[59].poll().unwrap().why, Some(Why::Busy));
    assert_eq!(game.engine.history().len() as u64 + game.engine.unrecorded(), 60);
}

#[test]
fn a_reply_frees_its_slot_before_a_backlog_of_asks_is_read() {
    let (model, _) = one_at_a_time(0, Profile::local("m"));
    let mut game = Game::with(config("[asks]\nqueue = 4"), model);
    let tickets = Vec::from_iter((0..100).map(|n| game.engine.ask(lair(n.to_string()))));
    assert!(tickets.iter().all(|ticket| game.land(ticket).by == By::Local));
}
