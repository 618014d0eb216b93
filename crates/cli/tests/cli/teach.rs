use std::fs;

use playcall::{Value, json};

use crate::mock::mock;
use crate::support::*;

fn requests(airs: impl Iterator<Item = u64>) -> String {
    String::from_iter(airs.map(|air| REQUEST.replace(r#""low""#, &air.to_string()) + "\n"))
}

fn taught(desk: &Desk) -> Vec<Value> {
    let text = fs::read_to_string(desk.path("taught.jsonl")).unwrap();
    text.lines().filter_map(|line| line.parse().ok()).collect()
}

#[test]
fn each_distinct_request_is_paid_for_once_however_often_it_is_run() {
    let mock = mock(json!({}));
    let desk = Desk::using("typesafe", &mock.url(), "");
    desk.write("asks.jsonl", requests((0..30).map(|n| n % 10)));
    assert_eq!(desk.run("ask asks.jsonl --provider none").code, 0);

    let first = desk.run("teach home/history.jsonl --out taught.jsonl --most 4 --json").lines();
    assert!(
        first[0]["estimate"]["calls"] == 4 && first[0]["estimate"]["usd"].as_f64().unwrap() > 0.0
    );
    assert_eq!((&first[1]["left"], mock.calls()), (&json!(6), 4));

    // As if it had been killed while writing.
    let text = fs::read_to_string(desk.path("taught.jsonl")).unwrap();
    desk.write("taught.jsonl", &text[..text.len() - 40]);
    for logs in ["asks.jsonl", "asks.jsonl home/history.jsonl"] {
        assert_eq!(desk.run(&format!("teach {logs} --out taught.jsonl")).code, 0);
        assert_eq!((taught(&desk).len(), mock.calls()), (10, 11));
    }
    assert_eq!(desk.run("history --json").lines().len(), 30);
}

#[test]
fn rows_that_differ_only_in_facts_share_a_call_and_train_reads_them() {
    let mock = mock(json!({"answers": {"go": {"choice": "up"}}}));
    let desk = Desk::using("typesafe", &mock.url(), "may_learn = true");
    let with_facts =
        |n| format!("{{\"run\":{},\"facts\":{{\"depth\":{n}}},{}\n", n / 5, &REQUEST[1..]);
    desk.write("asks.jsonl", String::from_iter((0..25).map(with_facts)));
    assert_eq!((desk.run("teach asks.jsonl --out taught.jsonl").code, mock.calls()), (0, 1));
    assert_eq!(taught(&desk)[24]["facts"], json!({"depth": 24}));

    let text = fs::read_to_string(desk.path("taught.jsonl")).unwrap();
    desk.write(
        "real.jsonl",
        text.replace(r#""mock":true"#, r#""mock":false"#)
            .replace(r#""may_learn":false"#, r#""may_learn":true"#),
    );
    let report = &desk.run("train real.jsonl --out go.understudy --json").lines()[0];
    assert_eq!(
        (&report["rows"], &report["questions"][0]["held_out"]["runs"]),
        (&json!(25), &json!(1))
    );
}

#[test]
fn it_waits_out_a_rate_limit_and_stops_at_a_money_guard() {
    let mock = mock(json!([{"status": 429, "retry_after": 1, "times": 3}, {"input_tokens": 500}]));
    let desk = Desk::using("typesafe", &mock.url(), "[guards]\nusd_per_day = 0.0002");
    desk.write("asks.jsonl", requests(0..40));
    let ran = desk.run("teach asks.jsonl --out taught.jsonl");
    assert!(ran.code == 1 && ran.err.contains("usd_per_day"), "{}", ran.err);
    assert_eq!(taught(&desk)[0]["request"]["state"]["air"], 0);
    assert!(taught(&desk).len() < 10 && desk.spent("usd_per_day") <= 0.0002);
}

#[test]
fn bad_input_costs_nothing_and_no_other_file_is_added_to() {
    let mock = mock(json!({}));
    let desk = Desk::using("typesafe", &mock.url(), "");
    desk.write("asks.jsonl", requests(0..2)).write("bad.jsonl", requests(0..2) + r#"{"state":1}"#);
    desk.run("teach bad.jsonl --out taught.jsonl").assert_refused("bad.jsonl: line 3");
    desk.run("teach asks.jsonl --out asks.jsonl")
        .assert_refused("line 1 is not one that `teach` wrote");
    desk.run("teach asks.jsonl --out taught.jsonl --provider none").assert_refused("not a model");
    assert_eq!(
        (mock.calls(), fs::read_to_string(desk.path("asks.jsonl")).unwrap()),
        (0, requests(0..2))
    );
}
