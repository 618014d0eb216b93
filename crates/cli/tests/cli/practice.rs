//! The command around practice. What it learns is tested on the small games.

use std::fs;

use playcall::mock::{Mock, Script};

use crate::support::*;

const DIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/kelp-bay/diver.understudy");
const DIVE: [&str; 5] = [env!("CARGO_BIN_EXE_playcall"), "demo", "--headless", "--seconds", "12"];

#[test]
fn it_calls_no_provider_keeps_no_history_and_ends_with_the_verdict() {
    let mock = Mock::start(([127, 0, 0, 1], 0).into(), Script::default()).unwrap();
    let desk = Desk::using("typesafe", &mock.url(), "");
    let mut command = desk.command("practice --out new/all.understudy --episodes 8 --json --");
    let ran = run(command.args(DIVE).args(["--provider", "main"]));
    assert!(
        ran.err.contains("several kinds ask") && ran.err.contains("director, goals"),
        "{}",
        ran.err
    );
    let last = ran.lines().pop().unwrap();
    for field in ["script", "understudy", "difference", "differs", "decisions"] {
        assert!(last[field].is_number(), "{field} in {last}");
    }
    assert!(
        last["episodes"] == 8 && last["interval"][1].is_number() && last["verdict"].is_string()
    );
    assert_eq!(last["bytes"], fs::read(desk.path("new/all.understudy")).unwrap().len());
    assert_eq!((mock.calls(), desk.run("history --json").out.as_str()), (0, ""));
}

#[test]
fn a_mistake_leaves_what_was_there() {
    let desk = Desk::new();
    let diver = fs::read(DIVER).unwrap();
    desk.write("notes.txt", "mine").write("old.understudy", &diver);
    let mistakes = [
        ("--out notes.txt", "not an understudy"),
        ("--out old.understudy --from notes.txt", "cannot use notes.txt"),
        ("--out old.understudy --against gone", "cannot use gone"),
        ("--out old.understudy --stay-close 20", "from 0.0 to 1.0"),
        ("--out old.understudy --minutes NaN", "give a number"),
        ("--out old.understudy --episodes 0 --target 3", "give `--from`"),
        ("--out old.understudy", "cannot run no-such-game"),
    ];
    for (flags, cause) in mistakes {
        desk.run(&format!("practice {flags} -- no-such-game")).assert_refused(cause);
    }
    assert_eq!(fs::read_to_string(desk.path("notes.txt")).unwrap(), "mine");
    assert!(fs::read(desk.path("old.understudy")).unwrap() == diver);
}

#[test]
fn the_demos_practised_diver_beats_its_script() {
    let desk = Desk::new();
    desk.write("diver.understudy", fs::read(DIVER).unwrap());
    let line =
        "compare --providers none,diver.understudy --seeds 24 --jobs 2 --keep runs --json --";
    let report = run(desk.command(line).args(&DIVE[..3])).lines().pop().unwrap();
    assert!(report["differences"][0]["interval"][0].as_f64() > Some(0.0), "{report}");
    // Two processes played every seed, and each seed still has its own history.
    let history = fs::read_to_string(desk.path("runs/2-24/history.jsonl")).unwrap();
    assert!(
        history.contains("\"facts\"") && history.lines().all(|line| line.contains("\"seed\":24,"))
    );
}

#[test]
fn a_practised_understudy_stands_alone_or_last_and_not_in_front() {
    let desk = Desk::using("typesafe", &dead_server(), "fallback = 'diver.understudy'");
    desk.write("diver.understudy", fs::read(DIVER).unwrap());
    assert_eq!(desk.run("demo --headless --seconds 12").code, 0);
    let records = desk.run("history --json").lines();
    let goals = records.iter().find(|record| record["kind"] == "goals").unwrap();
    assert!(goals["by"] == "understudy" && goals["why"] == "error", "{goals}");

    let table = "kind = 'understudy'\npath = 'diver.understudy'\nfallback = 'embedded'";
    desk.write("playcall.toml", format!("provider = 'front'\n[providers.front]\n{table}"));
    desk.run("demo --headless").assert_refused("cannot stand in front of embedded");
}

#[test]
fn a_dive_of_the_practised_diver_replays_without_it() {
    let desk = Desk::new();
    desk.write("diver.understudy", fs::read(DIVER).unwrap());
    let played =
        desk.run("demo --headless --provider diver.understudy --record run --json").lines();
    assert_eq!(desk.run("demo --headless --provider none --replay run --json").lines(), played);
}
