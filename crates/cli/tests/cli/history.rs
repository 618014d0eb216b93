use std::process::Stdio;

use crate::support::*;

#[test]
fn several_processes_share_one_history() {
    let desk = Desk::new();
    desk.write("many.jsonl", format!("{REQUEST}\n").repeat(100));
    let start =
        |_| desk.command("ask many.jsonl --provider none").stdout(Stdio::null()).spawn().unwrap();
    assert!([(); 6].map(start).iter_mut().all(|process| process.wait().unwrap().success()));
    assert_eq!(desk.run("history --json --last 9999").lines().len(), 600);
    assert_eq!(desk.run("history --json").lines().len(), 200);
}

#[test]
fn history_shows_each_options_share() {
    let desk = Desk::new();
    let line = |pick| {
        format!(
            r#"{{"v":1,"at_ms":0,"run":"r","scope":"main","seed":0,"n":1,"kind":"untyped","asked_frame":0,"frame":0,"by":"ai","how":"asked","picks":{{"order":"{pick}"}},"p":{{"order":{{"hold":0.5,"push":0.4,"flee":0.1}}}},"ms":9,"may_learn":false,"mock":true,"nano_usd":21000}}"#
        )
    };
    desk.write("kept.jsonl", ["hold", "hold", "push", "hold"].map(line).join("\n"));
    let shown = desk.write("playcall.toml", "history = 'kept.jsonl'").run("history").out;
    for (option, share) in [("hold", "75%"), ("push", "25%"), ("flee", " 0%")] {
        assert!(
            shown.lines().any(|line| line.trim().starts_with(option) && line.ends_with(share)),
            "{shown}"
        );
    }
}

#[test]
fn history_can_be_switched_off() {
    let desk = Desk::new();
    desk.write("one.json", REQUEST).write("playcall.toml", "history = false\nprovider = 'none'");
    assert_eq!(desk.run("ask one.json").code, 0);
    assert_eq!(desk.run("history").out, "History is switched off.\n");
    assert!(!desk.path("home").exists());
}

#[test]
fn with_the_lock_held_by_another_process_it_warns_of_what_it_could_not_write_and_exits() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("home")).unwrap();
    let lock = std::fs::File::create(desk.path("home/history.jsonl.lock")).unwrap();
    lock.lock().unwrap();
    let ran = desk
        .write("two.jsonl", [REQUEST; 2].join("\n"))
        .run("ask two.jsonl --provider none --json");
    assert_eq!(ran.lines().len(), 2);
    assert!(ran.err.contains("history.jsonl.lock") && ran.err.contains("missing 2"), "{}", ran.err);
}

#[test]
fn the_filters_search_the_whole_history() {
    let desk = Desk::new();
    let line = |n: u64, changes: playcall::Value| {
        let mut line = playcall::json!({
            "v": 1, "at_ms": n, "game": "keep", "run": "r", "scope": "main", "seed": 0, "n": n, "kind": "untyped",
            "asked_frame": 0, "frame": 0, "by": "ai", "how": "asked", "picks": {"go": "up", "lamp": false}, "p": {},
            "floor": {"go": "up"}, "ms": 9, "may_learn": false, "mock": false, "nano_usd": 0,
        });
        line.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        format!("{line}\n")
    };
    let rare = [
        ("--game moat", r#"{"game": "moat"}"#),
        ("--scope match", r#"{"scope": "match"}"#),
        ("--agent Zoë", r#"{"agent": "Zoë"}"#),
        ("--kind goals", r#"{"kind": "goals"}"#),
        ("--by understudy", r#"{"by": "understudy"}"#),
        ("--why no-ai", r#"{"by": "floor", "why": "no-ai"}"#),
        ("--pick lamp=yes", r#"{"picks": {"lamp": true}}"#),
        ("--differs", r#"{"floor": {"go": "down"}}"#),
        ("--grep DRAGON", r#"{"request": {"state": "a \"dragon\""}}"#),
    ];
    let oldest = String::from_iter(
        (0..).zip(rare).map(|(n, (_, changes))| line(n, changes.parse().unwrap())),
    );
    let newest = String::from_iter((100..400).map(|n| line(n, playcall::json!({}))));
    desk.write("kept.jsonl.2", oldest).write("kept.jsonl", format!("{newest}{{\"v\":1,\"at"));
    desk.write("playcall.toml", "history = 'kept.jsonl'");
    for (n, (flags, _)) in rare.iter().enumerate() {
        let found = desk.run(&format!("history --json {flags}")).lines();
        assert!(found.len() == 1 && found[0]["n"] == n, "{flags}: {found:?}");
    }
    assert_eq!(desk.run("history --game moat --differs").out, "No decision matches.\n");
    assert!(desk.run("history").err.contains("kept.jsonl: line 301"));
    desk.run("history --by robot").assert_refused("understudy");
}
