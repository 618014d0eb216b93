use playcall::provider::Reply;
use playcall::{Decision, Rules, SimulatedModel};

use crate::support::*;

#[test]
fn a_recycled_unit_id_never_inherits_the_dead_units_answer() {
    let mut game = Game::new(cave_lover(100));
    let mut unit = game.engine.agent(7);
    unit.ask(lair("old"));
    game.play(50);
    drop(unit);

    let mut recycled = game.engine.agent::<()>(7);
    game.play(500);
    assert!(recycled.poll().is_none());
    assert_eq!(path(&game.last_record().decided), "floor default stale");
    assert_eq!(game.last_record().agent.as_deref(), Some("7"));
}

#[test]
fn a_newer_ask_replaces_the_older_even_when_the_older_answers_last() {
    let mut game =
        Game::new(SimulatedModel::scripted(|call| match call.request().state().as_str() {
            Some("old") => (ms(300), Ok(Reply::new(chances(1.0, 0.0, 0.0)))),
            _ => (ms(50), Ok(Reply::new(chances(0.0, 0.0, 1.0)))),
        }));
    let mut eel = game.engine.agent("eel");
    eel.ask(lair("old"));
    game.play(20);
    eel.ask(lair("new"));
    assert!(eel.is_thinking() && eel.poll().is_none());

    game.play(1000);
    assert_eq!(pick(&eel.poll().unwrap()), "c");
    assert!(eel.poll().is_none(), "an answer is handed over once");
}

#[test]
fn asking_the_same_every_frame_rides_one_call_and_still_gets_answers() {
    let mut game = Game::new(cave_lover(95));
    let mut eel = game.engine.agent("eel");
    let mut answers = 0;
    for _ in 0..100 {
        eel.ask(lair("same"));
        answers += eel.poll().iter().count();
        game.play(10);
    }
    assert_eq!((game.model.calls(), answers), (10, 9));
}

#[test]
fn a_sticky_agent_changes_its_mind_only_past_the_margin() {
    let mut leads = [0.52, 0.48, 0.55, 0.46, 0.30, 0.54].into_iter();
    let mut game = Game::new(SimulatedModel::scripted(move |_| {
        let a = leads.next().unwrap();
        (ms(10), Ok(Reply::new(chances(a, 0.0, 1.0 - a))))
    }));
    let mut eel = game.engine.agent("eel");
    let mut picks = String::new();
    for turn in 0..6 {
        eel.ask(lair(turn).with(Rules::new().sticky(0.15)));
        game.play(50);
        picks += pick(&eel.poll().unwrap());
    }
    assert_eq!(picks, "aaaacc");
}

#[test]
fn cancelling_lands_the_floor_at_once_and_the_reply_changes_nothing() {
    let mut game = Game::new(cave_lover(100));
    let ticket = game.engine.ask(lair(1));
    ticket.cancel();
    assert_eq!(path(ticket.poll().unwrap()), "floor default stale");
    game.play(500);
    assert_eq!(pick(ticket.poll().unwrap()), "b");
}

#[test]
fn an_option_withdrawn_in_flight_is_never_picked() {
    let mut game = Game::new(cave_lover(100));
    let ticket = game.engine.ask(lair(1));
    game.play(50);
    assert!(ticket.withdraw("lair", "c"));
    assert!(!ticket.withdraw("lair", "c") && !ticket.withdraw("other", "a"));
    let decided = game.land(&ticket);
    assert_eq!((pick(&decided), path(&decided).as_str()), ("a", "ai asked"));
}

#[test]
fn when_all_the_model_wanted_is_withdrawn_the_floor_picks_among_the_rest() {
    for answers in [chances(0.0, 0.0, 1.0), playcall::json!({"lair": {"choice": "c"}})] {
        let mut game = Game::new(SimulatedModel::answering(answers, ms(100)));
        let ticket = game.engine.ask(lair(1));
        assert!(ticket.withdraw("lair", "c") && ticket.withdraw("lair", "b"));
        assert!(!ticket.withdraw("lair", "a"), "the last option stays");
        let decided = game.land(&ticket);
        assert_eq!((pick(&decided), path(&decided).as_str()), ("a", "floor asked stale"));
    }
}

#[test]
fn an_ask_that_is_refused_at_once_leaves_the_one_in_flight_alone() {
    // However seldom it polls, and whether the gap or the count in flight refuses it.
    for (pace, poll_every) in [("", 1), ("", 7), ("gap_ms = 0\nin_flight = 1\nper_minute = 1", 1)] {
        let mut game = Game::with(config(&format!("[pace]\n{pace}")), cave_lover(95));
        let (mut eel, mut from_the_model) = (game.engine.agent("eel"), 0);
        for frame in 0..100 {
            eel.ask(lair(frame));
            game.play(10);
            if frame % poll_every == 0 && eel.poll().is_some_and(|decided| pick(&decided) == "c") {
                from_the_model += 1;
            }
        }
        assert_eq!((game.model.calls(), from_the_model), (1, 1), "{pace:?}, {poll_every}");
    }
}
