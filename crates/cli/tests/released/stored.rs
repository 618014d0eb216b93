//! The files that the release wrote still open whole, and mean what they meant.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use playcall::understudy::Understudy;
use playcall::{By, Config, Engine, Replay, Use, Value, Why, json};

use crate::program::{Alarm, Contrarian, play, simulated};

#[path = "../../../store/tests/ledger/redis_server.rs"]
mod redis_server;

/// Every sort of guard, since the ledger's keys are their names.
const GUARDS: &str = "[guards.shares]\ndecide = 0.9\n[games.castle]\nshare = 0.5";

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/files").join(name)
}

fn text(name: &str) -> String {
    fs::read_to_string(file(name)).unwrap()
}

fn json_lines(name: &str) -> Vec<Value> {
    text(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Later releases may add fields.
fn assert_holds(whole: &Value, part: &Value) {
    for (field, value) in part.as_object().unwrap() {
        assert_eq!(&whole[field], value, "{field} of {part}");
    }
}

fn assert_counts_what_was_spent(engine: &Engine) {
    let spending = engine.spending().unwrap();
    for line in json_lines("spending.jsonl") {
        let guard = spending.iter().find(|guard| line["guard"] == guard.guard).unwrap();
        assert_eq!(json!(guard.spent), line["spent"], "{line}");
    }
    assert_eq!(engine.decide(Alarm(1)).why, Some(Why::Budget), "it was stopped");
    engine.stop_spending(false).unwrap();
    assert_eq!(engine.decide(Alarm(1)).by, By::Ai);
}

#[test]
fn the_history_opens_whole() {
    let config = Config::shipped().history_at(file("history.jsonl"));
    let (records, lines) = (config.read_history(100).unwrap(), json_lines("history.jsonl"));
    assert_eq!(records.len(), lines.len());
    for (record, line) in records.iter().zip(&lines) {
        assert_holds(&json!(record), line);
    }
}

#[test]
fn the_sqlite_ledger_counts_under_the_same_keys() {
    let home = tempfile::tempdir().unwrap();
    fs::copy(file("ledger.sqlite"), home.path().join("ledger.sqlite")).unwrap();
    let config = Config::from_toml(&format!("preset = 'shipped'\n{GUARDS}")).unwrap();
    assert_counts_what_was_spent(&simulated(config.home(home.path()), Contrarian).build().unwrap());
}

#[test]
#[ignore = "needs redis-server"]
fn the_redis_ledger_counts_under_the_same_keys() {
    let (redis, home) = (redis_server::RedisServer::start(&[]), tempfile::tempdir().unwrap());
    let commands = fs::File::open(file("ledger.redis")).unwrap();
    let loaded = Command::new("redis-cli").args(["-u", &redis.url]).stdin(commands).output();
    assert!(loaded.unwrap().status.success());
    let config = Config::from_toml(&format!("guards.ledger = '{}'\n{GUARDS}", redis.url)).unwrap();
    assert_counts_what_was_spent(&simulated(config.home(home.path()), Contrarian).build().unwrap());
}

/// A recording holds hashes of each ask, so this also holds the wording of every kind.
#[test]
fn a_recording_of_every_kind_replays() {
    let engine = Engine::builder(Config::shipped()).replay(file("kinds.playcall")).build().unwrap();
    assert_eq!(play(&engine).join("\n"), text("kinds.txt"));
    assert_eq!(engine.replay(), Some(Replay::Finished));
}

#[test]
fn a_recording_of_kelp_bay_replays() {
    let home = tempfile::tempdir().unwrap();
    let replayed = Command::new(env!("CARGO_BIN_EXE_playcall"))
        .args(["demo", "--headless", "--json", "--provider", "none", "--replay"])
        .arg(file("kelp-bay.playcall"))
        .current_dir(home.path())
        .env("PLAYCALL_HOME", home.path())
        .output()
        .unwrap();
    assert!(replayed.status.success(), "{}", String::from_utf8_lossy(&replayed.stderr));
    let summary = serde_json::from_slice(&replayed.stdout).unwrap();
    assert_holds(&summary, &json_lines("kelp-bay.json")[0]);
}

#[test]
fn the_understudy_gives_the_same_probabilities() {
    let understudy = Understudy::from_bytes(&fs::read(file("alarm.understudy")).unwrap()).unwrap();
    let engine = Engine::simulated(understudy).unwrap();
    for line in json_lines("alarm.jsonl") {
        assert_eq!(json!(engine.decide(Alarm(line["noise"].as_u64().unwrap())).p), line["p"]);
    }
}

#[test]
fn a_config_with_every_table_means_the_same() {
    let config = Config::from_file(file("playcall.toml")).unwrap();
    let providers = [Use::Decide, Use::Goals, Use::Chat].map(|used| config.provider_for(used));
    assert_eq!(providers, ["alarm", "behind", "none"]);
    let engine = Engine::builder(config).without_threads().lazily().build().unwrap();
    let decided = engine.decide(Alarm(90));
    assert_eq!((decided.answer, decided.by, engine.seed()), (true, By::Understudy, 7));
    assert_eq!(engine.history()[0].game.as_deref(), Some("castle"));
}
