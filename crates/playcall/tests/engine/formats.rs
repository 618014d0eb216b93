//! Files as each version of a format was written. Every later release must open them, so they never
//! change: a new version gets a folder and tests of its own.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use playcall::understudy::Understudy;
use playcall::{
    By, Config, Decision, Engine, Question, Questions, Replay, Rules, Untyped, Value, json,
};

use crate::support::*;

pub fn sample(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/formats", name].iter().collect()
}

pub fn lines(name: &str) -> Vec<Value> {
    fs::read_to_string(sample(name))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn history_opens_whole() {
    let records =
        Config::shipped().history_at(sample("v1/history.jsonl")).read_history(100).unwrap();
    assert_eq!(records.len(), 6);
    for (record, line) in records.iter().zip(lines("v1/history.jsonl")) {
        let record = json!(record);
        line.as_object()
            .unwrap()
            .iter()
            .for_each(|(field, value)| assert_eq!(&record[field], value, "{field}"));
    }
}

fn on_the_samples_day() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(20_000 * 24 * 3600 + 600)
}

#[test]
fn the_ledger_still_counts_its_spending() {
    let home = tempfile::tempdir().unwrap();
    fs::copy(sample("v1/ledger.sqlite"), home.path().join("ledger.sqlite")).unwrap();
    let engine = Engine::builder(Config::shipped().home(home.path()))
        .without_threads_from(on_the_samples_day())
        .build()
        .unwrap();
    let spending = engine.spending().unwrap();
    let spent = |guard| spending.iter().find(|line| line.guard == guard).unwrap().spent;
    assert_eq!(
        ["asks_per_minute", "usd_per_hour", "usd_per_day", "neurons_per_day"].map(spent),
        [3.0, 0.0015, 0.0015, 1500.0]
    );
    assert!(engine.is_spending_stopped().unwrap());
}

/// Ends asks at a tick, by a wait and by cancelling, and reads inputs and the clock.
fn play(engine: &Engine, keys: Vec<char>) -> String {
    let mut seen = format!("{:?} {} ", engine.now(), engine.seed());
    engine.tick(0, Duration::ZERO);
    seen.extend(engine.inputs(keys));
    let questions = Questions::new()
        .with("howl", Question::yes_no("Howl?"))
        .with("snow", Question::score("Snow?", ["No", "Yes"]));
    let (drawn, cancelled) =
        (engine.ask(lair(json!({"wind": 1.5})).with(Rules::new().sample())), engine.ask(lair(2)));
    let mut wolf = engine.agent("wolf");
    wolf.ask(Untyped::new(&["night"], &questions));
    for frame in 1..=5 {
        engine.tick(frame, ms(frame * 20));
        cancelled.cancel();
        seen.extend(drawn.poll().map(|decided| format!(" {frame}:{}", pick(decided))));
        seen.extend(wolf.poll().map(|decided| format!(" ({})", decided.picks)));
    }
    format!("{seen} {}", pick(&engine.decide(lair(3))))
}

#[test]
fn a_recording_replays_to_its_end() {
    let engine =
        Engine::builder(Config::shipped()).replay(sample("v1/run.playcall")).build().unwrap();
    assert_eq!(play(&engine, Vec::new()), "0ns 7 wé 3:c (howl: yes, snow: 0.75) 4:c 5:c a");
    assert_eq!(engine.replay(), Some(Replay::Finished));
}

/// Its features are of every sort, so this also holds their names and hashes.
#[test]
fn an_understudy_gives_the_same_probabilities() {
    let engine = Engine::simulated(
        Understudy::from_bytes(&fs::read(sample("v1/guards.understudy")).unwrap()).unwrap(),
    )
    .unwrap();
    for asked in lines("v1/guards.jsonl") {
        let decided = engine.decide(Untyped::from_value(&asked));
        assert_eq!((decided.by, json!(decided.p)), (By::Understudy, asked["p"].clone()));
    }
}

/// One is trained, with a weighted sum, known words and a correction. The other is practised, and
/// corrected since.
#[test]
fn understudies_of_version_2_give_the_same_probabilities_and_reasons() {
    for name in ["errands", "diver"] {
        let bytes = fs::read(sample(&format!("v2/{name}.understudy"))).unwrap();
        let engine = Engine::simulated(Understudy::from_bytes(&bytes).unwrap()).unwrap();
        for asked in lines(&format!("v2/{name}.jsonl")) {
            let decision = Untyped::from_value(&asked);
            let explanation = engine.explain(&decision).unwrap();
            assert_eq!(explanation.because["next"][0].feature, asked["because"]);
            assert_eq!(json!(engine.decide(decision).p), asked["p"]);
        }
    }
}
