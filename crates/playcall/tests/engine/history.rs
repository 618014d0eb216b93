use std::fs;

use playcall::provider::Reply;
use playcall::{Config, Decision, Rules, Shares, SimulatedModel, Untyped, json};

use crate::support::*;

#[test]
fn a_line_holds_the_exact_request_answer_frames_time_and_cost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/history.jsonl");
    let mut game =
        Game::with(Config::shipped().history_at(&path).game("kelp").seed(9), cave_lover(30));
    game.play(50);
    game.decide(lair(json!({"air": 14.0, "email": "kim@example.org"})));
    game.engine.flush();

    let mut line: playcall::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert!(
        line["at_ms"].take().as_u64().unwrap() > 1_700_000_000_000
            && line["run"].take().is_string()
    );
    let question = json!({
        "type": "choice",
        "instructions": "Where?",
        "criteria": {"a": "The arch", "b": "The bow", "c": "The cave"},
    });
    let wanted = json!({
        "v": 1, "at_ms": null, "game": "kelp", "run": null, "scope": "main", "seed": 9, "n": 1,
        "kind": "untyped", "asked_frame": 5, "frame": 8, "by": "ai", "how": "asked",
        "picks": {"lair": "c"},
        "p": {"lair": {"a": 0.15, "b": 0.05, "c": 0.8}},
        "dropped": ["email"],
        "ms": 30, "floor": {"lair": "b"}, "chance": {"lair": 1.0},
        "provider": "simulated", "model": "simulated", "may_learn": false, "mock": true,
        "nano_usd": 0,
        "request": {"model": "simulated", "questions": {"lair": question}, "state": {"air": 14.0}},
        "answers": chances(0.15, 0.05, 0.8),
    });
    assert_eq!(line.to_string(), wanted.to_string());
}

#[test]
fn every_path_leaves_a_line_even_when_the_game_quits_mid_call() {
    let folder = tempfile::tempdir().unwrap();
    let config = Config::shipped().history_at(folder.path().join("history.jsonl"));
    let mut game = Game::with(config.clone(), cave_lover(100));
    let reusing = || lair(1).with(Rules::new().reuse_for_frames(100));
    game.decide(reusing());
    game.decide(reusing());
    game.decide(Untyped::from_json("{"));
    game.decide(lair(2).with(Rules::new().deadline(ms(10))));
    let unanswered = game.engine.ask(lair(3));
    drop((game, unanswered));

    let paths: Vec<_> = config.read_history(10).unwrap().iter().map(|r| path(&r.decided)).collect();
    let wanted = [
        "ai asked",
        "ai reused",
        "floor default bad",
        "floor throttled busy",
        "floor default stale",
    ];
    assert_eq!(paths, wanted);
}

#[test]
fn the_last_two_hundred_reload_on_start() {
    let folder = tempfile::tempdir().unwrap();
    let config = Config::shipped().history_at(folder.path().join("history.jsonl"));
    let mut first = Game::with(config.clone(), cave_lover(0));
    (0..230).for_each(|n| drop(first.decide(lair(n))));
    let before = first.engine.history();
    drop(first);

    let second = Game::with(config, cave_lover(0));
    assert_eq!(second.engine.history(), before);
    assert_eq!((before.len(), before[0].n), (200, 31));
}

#[test]
fn a_history_that_cannot_be_written_is_counted_and_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with(Config::shipped().history_at(folder.path()), cave_lover(10));
    assert_eq!(pick(&game.decide(lair(1))), "c");
    game.engine.flush();
    assert_eq!((game.engine.unrecorded(), game.engine.history().len()), (1, 1));
    fs::remove_file(folder.path().with_added_extension("lock")).unwrap();
}

#[test]
fn totals_count_every_ask_and_take_the_median_of_the_last_forty() {
    let model = SimulatedModel::scripted(|call| {
        (ms(call.request().state().as_u64().unwrap()), Ok(Reply::new(chances(1.0, 0.0, 0.0))))
    });
    let mut game = Game::new(model);
    game.decide(Untyped::from_json("[]"));
    let counts = json!({
        "asked": 1,
        "ai": 0,
        "local": 0,
        "understudy": 0,
        "floor": 1,
        "audits": 0,
        "audits_agreed": 0,
        "ms_p50": null,
        "nano_usd": 0,
    });
    assert_eq!(json!(game.engine.totals()), counts);

    (1..=50).for_each(|delay| drop(game.decide(lair(delay))));
    let totals = game.engine.totals();
    assert_eq!((totals.asked, totals.ai, totals.floor, totals.ms_p50), (51, 50, 1, Some(31)));
}

#[test]
fn shares_show_a_model_that_always_gives_the_same_order() {
    let mut game = Game::new(cave_lover(10));
    (0..5).for_each(|n| drop(game.decide(lair(n))));
    game.engine.ask(lair(9)).cancel();
    game.play(100);
    let shares = Shares::of(&game.engine.history());
    assert_eq!(json!(shares[0].counts), json!([["a", 0], ["b", 0], ["c", 5]]));
}
