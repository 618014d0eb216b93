//! The JavaScript client repeats the pace and the floor's merge, so both are held to one file.

use playcall::{Config, Pace, Picks, Questions, SimulatedModel, Untyped, Value, json};

use crate::support::*;

fn shared() -> Value {
    serde_json::from_str(include_str!("../../../../bindings/js/test/shared.json")).unwrap()
}

#[test]
fn the_floor_merges_as_the_fixtures_say() {
    let shared = shared();
    for case in shared["merges"].as_array().unwrap() {
        let picks = case["model"].as_object().into_iter().flatten();
        let answers =
            picks.map(|(id, pick)| (id, json!({"choice": pick, "noul": pick, "score": pick})));
        let ask = Untyped::new("", &Questions::from_value(&shared["questions"]));
        let decided = Game::new(SimulatedModel::answering(answers.collect(), ms(0)))
            .decide(ask.or(Picks::from_value(&case["floor"])));
        assert_eq!(
            (decided.picks, json!(decided.filled)),
            (Picks::from_value(&case["picks"]), case["filled"].clone())
        );
    }
}

#[test]
fn the_pace_is_as_the_fixtures_say() {
    let engine = Game::with(Config::shipped().pace(Pace::new()), cave_lover(0)).engine;
    for case in shared()["pace"].as_array().unwrap() {
        engine.tick(0, ms(case["at"].as_u64().unwrap()));
        assert_eq!(engine.decide(lair("")).retry_ms, case["retryMs"].as_u64());
    }
}
