use std::fs;

use playcall::mock::{Mock, Script};
use playcall::{Value, json};

use crate::support::*;

/// Up when the air is low, down when it is high, and a toss-up from 40 to 59.
fn case(n: u64, air: u64) -> String {
    let goes_up =
        if (40..60).contains(&air) { (n / 100 + air).is_multiple_of(2) } else { air < 40 };
    let mut case: Value = serde_json::from_str(REQUEST).unwrap();
    (case["state"], case["expect"]) =
        (json!({"air": air}), json!({"go": if goes_up { "up" } else { "down" }}));
    format!("{case}\n")
}

fn train(desk: &Desk) -> Value {
    desk.write("cases.jsonl", String::from_iter((0..1000).map(|n| case(n, n * 37 % 100))));
    desk.run("train cases.jsonl --out dive.understudy --json").lines().remove(0)
}

fn mock(script: Value) -> Mock {
    Mock::start(([127, 0, 0, 1], 0).into(), Script::from_value(&script).unwrap()).unwrap()
}

fn in_front_of(mock: &Mock, more: &str) -> Desk {
    let desk = Desk::using(
        "typesafe",
        &mock.url(),
        &format!(
            "[providers.quick]\nkind = 'understudy'\npath = 'dive.understudy'\nfallback = \
             'main'\n{more}"
        ),
    );
    train(&desk);
    desk
}

fn ask(desk: &Desk, flags: &str, airs: impl IntoIterator<Item = u64>) -> Vec<Value> {
    desk.write("asks.jsonl", String::from_iter(airs.into_iter().map(|air| case(0, air))));
    desk.run(&format!("ask asks.jsonl --json {flags}")).lines()
}

#[test]
fn it_trains_reports_and_evaluates() {
    let desk = Desk::new();
    let report = train(&desk);
    assert_eq!(
        (&report["rows"], &report["questions"][0]["agreement"]),
        (&json!(1000), &json!(0.9))
    );
    let marks = desk.run("eval cases.jsonl --provider dive.understudy --json").lines().remove(0);
    assert_eq!(
        (&marks["accuracy"]["right"], marks["misses"].as_array().unwrap().len()),
        (&json!(900), 100)
    );
    assert!(
        desk.run("eval cases.jsonl --provider dive.understudy")
            .out
            .contains("accuracy     90.0% (900 of 1000)")
    );
    assert_eq!(desk.run("probe --provider dive.understudy --json").lines()[0]["by"], "understudy");
    assert_eq!(desk.run("eval cases.jsonl --provider none").code, 1);
}

#[test]
fn in_front_it_answers_when_sure_and_passes_the_rest_on() {
    let mock = mock(json!({}));
    let desk = in_front_of(&mock, "audit = 0");
    let by = Vec::from_iter(
        ask(&desk, "--provider quick", [5, 50, 95]).iter().map(|result| result["by"].clone()),
    );
    assert_eq!(
        (by, mock.calls()),
        (vec![json!("understudy"), json!("ai"), json!("understudy")], 1)
    );

    desk.write("renamed.json", case(0, 5).replace("\"air\"", "\"oxygen\""));
    assert_eq!(desk.run("ask renamed.json --provider quick --json").lines()[0]["by"], "ai");
}

#[test]
fn a_seeded_share_is_audited_and_drift_is_warned_of() {
    // The mock always goes down.
    let mock = mock(json!({}));
    let desk = in_front_of(&mock, "audit = 0.2");
    let audits = |air| {
        Vec::from_iter(
            ask(&desk, "--provider quick", [air; 100])
                .iter()
                .map(|result| result["audit_agreed"].as_bool()),
        )
    };
    let (agreeing, drifted) = (audits(95), audits(5));
    assert!((10..30).contains(&agreeing.iter().flatten().filter(|agreed| **agreed).count()));
    assert_eq!(drifted, Vec::from_iter(agreeing.iter().map(|audit| audit.map(|_| false))));
    assert!(desk.run("history").out.contains("agreed with the understudy in"));
    assert!(desk.run("ask asks.jsonl --provider quick").err.contains("train it again"));
}

#[test]
fn it_takes_the_floors_place_when_the_model_is_slow_or_spent() {
    for (script, guards, why) in
        [(json!({"fault": "hang"}), "", "slow"), (json!({}), "[guards]\nusd_per_day = 0", "budget")]
    {
        let mock = mock(script);
        let behind = Desk::using(
            "typesafe",
            &mock.url(),
            &format!("fallback = 'dive.understudy'\n{guards}"),
        );
        train(&behind);
        let result = &ask(&behind, "--deadline-ms 500", [95])[0];
        assert_eq!(
            [&result["by"], &result["why"], &result["picks"]["go"]],
            ["understudy", why, "down"]
        );
        let result =
            &ask(&in_front_of(&mock, guards), "--deadline-ms 500 --provider quick", [50])[0];
        assert_eq!([&result["by"], &result["why"]], ["understudy", why]);
    }
}

#[test]
fn with_nothing_to_learn_from_it_exits_2_and_says_why() {
    let mock = mock(json!({}));
    let desk = Desk::using("typesafe", &mock.url(), "may_learn = true");
    ask(&desk, "", 0..25);
    desk.run("train --out a.understudy").assert_refused("25 skipped: answered by a mock");

    let history = fs::read_to_string(desk.path("home/history.jsonl")).unwrap();
    let real = history.replace("\"mock\":true", "\"mock\":false");
    desk.write("torn.jsonl", format!("{}\n{real}", &real[..50]));
    let ran = desk.run("train torn.jsonl --out a.understudy");
    assert!(ran.out.contains("from 25 rows") && ran.err.contains("1 torn"), "{}", ran.err);

    let elsewhere = Desk::new();
    elsewhere.write("jev.jsonl", real.replace("\"may_learn\":true", "\"may_learn\":false"));
    elsewhere.run("train jev.jsonl --out a.understudy").assert_refused("may_learn = true");
    assert_eq!(fs::read_dir(elsewhere.path("")).unwrap().count(), 1);
}

#[test]
fn mistakes_are_named_and_no_other_file_is_replaced() {
    let desk = Desk::new();
    train(&desk);
    desk.run("train cases.jsonl --out cases.jsonl").assert_refused("not an understudy");
    desk.write(
        "bad.jsonl",
        case(0, 1) + &case(0, 1).replace("\"expect\":{\"go\":\"up\"", "\"expect\":{\"go\":\"upp\""),
    );
    for command in ["train bad.jsonl --out dive.understudy", "eval bad.jsonl --provider none"] {
        desk.run(command).assert_refused("line 2: expect.go: \"upp\" is not an answer");
    }
}

#[test]
fn eval_waits_for_the_rate_guard() {
    let mock = mock(json!({}));
    let desk = Desk::using("typesafe", &mock.url(), "[guards]\nasks_per_minute = 2");
    desk.write("cases.jsonl", case(0, 90).repeat(3));
    let mut eval = desk.command("eval cases.jsonl --one-order").spawn().unwrap();
    while mock.calls() < 2 {
        std::thread::yield_now();
    }
    // Had it not waited, it would have been refused and have ended by the time that another command
    // has run.
    assert_eq!(desk.spent("asks_per_minute"), 2.0);
    train(&desk);
    assert!(eval.try_wait().unwrap().is_none() && mock.calls() == 2);
    eval.kill().and_then(|()| eval.wait()).unwrap();
}

#[test]
fn what_would_be_lost_without_a_word_is_warned_of() {
    let desk = Desk::new();
    train(&desk);
    let checked = desk
        .write("new.json", case(0, 5).replace("Where?", "Whither?"))
        .run("check new.json --provider dive.understudy");
    let said = checked.out + &checked.err;
    assert!(
        said.contains("go: its wording has changed") && !said.contains("bare numbers"),
        "{said}"
    );
    assert_eq!(desk.run("check dive.understudy --provider none").code, 0);

    let mut row: Value = serde_json::from_str(THREE_TYPES).unwrap();
    (row["model"], row["may_learn"], row["state"]["apiKey"]) =
        (json!("my-script"), json!(true), json!("k"));
    row["answers"] = json!({"go": {"probabilities": {"up": 1}}, "lamp": {"yes": 0.9}});
    let warnings = desk
        .write("rows.jsonl", format!("{row}\n").repeat(20))
        .run("train rows.jsonl --out b.understudy")
        .err;
    assert!(
        warnings.contains("apiKey") && warnings.matches("answers.lamp").count() == 1,
        "{warnings}"
    );
}
