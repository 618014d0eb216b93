//! Headless dives, on simulated time.

use std::time::Duration;

use playcall::provider::{Failure, Reply};
use playcall::{Builder, By, Config, Engine, SimulatedModel, Value, json};
use playcall_kelp_bay::play_headless;

fn shipped(seed: u64) -> Builder {
    Engine::builder(Config::shipped().seed(seed)).without_threads()
}

/// Favours each option in turn, and fails one call in four.
fn restless() -> SimulatedModel {
    let mut calls = 0;
    SimulatedModel::scripted(move |call| {
        calls += 1;
        let answer = |(id, question): (&str, &playcall::Question)| {
            let choice = question.options().iter().cycle().nth(calls).map(|(option, _)| option);
            (id.to_owned(), json!({"choice": choice, "noul": calls % 3 == 0, "score": calls % 5}))
        };
        let answers: Value = call.request().questions().iter().map(answer).collect();
        (
            Duration::from_millis(calls as u64 * 37 % 400),
            if calls % 4 == 0 { Err(Failure::refused("down")) } else { Ok(Reply::new(answers)) },
        )
    })
}

#[test]
fn the_script_alone_scores_and_a_seed_is_a_dive() {
    let [first, again, other] =
        [1, 1, 2].map(|seed| play_headless(&shipped(seed).build().unwrap(), 60, false));
    assert!(first.score >= 50 && first.frames == 1800, "{first:?}");
    assert_eq!(first, again);
    assert_ne!(first.checksum, other.checksum);
}

#[test]
fn a_model_changes_the_dive_and_the_dive_replays_without_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("dive.playcall");
    let engine = shipped(1).provider("restless", restless()).record(&file).build().unwrap();
    let recorded = play_headless(&engine, 60, false);
    for kind in ["director", "goals", "guide"] {
        assert!(
            engine
                .history()
                .iter()
                .any(|record| record.kind == kind && record.decided.by == By::Ai),
            "{kind}"
        );
    }
    drop(engine);
    assert_ne!(recorded.checksum, play_headless(&shipped(1).build().unwrap(), 60, false).checksum);
    assert_eq!(play_headless(&shipped(9).replay(&file).build().unwrap(), 5, true), recorded);
}

#[test]
fn kids_face_no_ambush_and_no_more_than_normal_pressure() {
    let engine = shipped(1).provider("restless", restless()).build().unwrap();
    play_headless(&engine, 90, true);
    let orders: Vec<_> = engine
        .history()
        .into_iter()
        .filter(|record| record.kind == "director")
        .filter_map(|record| record.detail)
        .collect();
    assert!(orders.iter().any(|orders| orders["tactic"] != "Chase"));
    assert!(
        orders
            .iter()
            .all(|orders| orders["tactic"] != "Ambush" && orders["pressure"].as_u64() <= Some(2))
    );
}
