use playcall::json;

use crate::mock::mock;
use crate::support::*;

#[test]
fn probe_reports_one_round_trip_and_spend_counts_it() {
    let mock = mock(json!({"input_tokens": 500}));
    let desk = Desk::using("typesafe", &mock.url(), "");
    let report = &desk.run("probe --json").lines()[0];
    assert_eq!(
        json!([report["model"], report["usage"]["input_tokens"], report["usd"]]),
        json!(["mock", 500, 0.000021])
    );

    let shown = desk.run("spend").out;
    assert!(
        shown.contains("$0.000021 of $1.00, $0.999979 left; clears in")
            && shown.contains("1 ask of 60"),
        "{shown}"
    );
}

#[test]
fn probe_exits_1_with_the_cause_and_the_cure() {
    for (status, cure) in [
        (401, "check the key in TEST_KEY"),
        (402, "out of credit, so add some"),
        (404, "check `base_url` and `model`"),
    ] {
        let mock = mock(json!({ "status": status }));
        let ran = Desk::using("typesafe", &mock.url(), "").run("probe");
        assert!(ran.code == 1 && ran.err.contains(cure), "{}", ran.err);
    }
}

#[test]
fn a_call_that_outlasts_its_deadline_stays_reserved() {
    let mock = mock(json!({"fault": "hang"}));
    let desk = Desk::using("typesafe", &mock.url(), "");
    let result =
        &desk.write("one.json", REQUEST).run("ask one.json --json --deadline-ms 1500").lines()[0];
    assert_eq!((&result["why"], mock.calls()), (&json!("slow"), 1));
    let charged = desk.last_record()["nano_usd"].as_f64().unwrap();
    assert!(charged > 400.0 * 42.0 && desk.spent("usd_per_day") == charged / 1e9);
}

#[test]
fn a_frozen_ledger_is_not_blamed_on_the_model() {
    let (mock, frozen) = (mock(json!({})), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let desk = Desk::using("typesafe", &mock.url(), "");
    let mut ask = desk.write("one.json", REQUEST).command("ask one.json --json --deadline-ms 2000");
    let ran = run(ask.env("PLAYCALL_LEDGER", format!("redis://{}", frozen.local_addr().unwrap())));
    assert_says(&ran.lines()[0], "budget", "no answer in time");
}

#[test]
fn an_unreachable_ledger_means_no_calls_and_spend_says_why() {
    let mock = mock(json!({}));
    let ledger = dead_server().replace("http", "redis");
    let desk = Desk::using("typesafe", &mock.url(), &format!("[guards]\nledger = '{ledger}'"));
    assert_says(
        &desk.ask(REQUEST)[0],
        "budget",
        "nothing is spent while the ledger cannot be used: Redis at",
    );
    assert_eq!((mock.calls(), desk.run("spend").code), (0, 1));
}

#[test]
fn a_server_with_no_price_that_states_costs_is_held_to_the_cap_and_the_stop_by_later_processes() {
    let answers = json!({"go": {"probabilities": {"down": 1}}});
    let reply = json!({"answers": answers, "usage": {"input_tokens": 400, "cost": 0.10}});
    let (vendor, desk) = (crate::vendor::Vendor::replying(200, reply), Desk::new());
    let table = format!("kind = 'system-one'\nbase_url = '{}'", vendor.url);
    desk.write("playcall.toml", format!("provider = 'own'\n[providers.own]\n{table}"));
    desk.ask(REQUEST);
    assert_eq!(desk.spent("usd_per_day"), 0.1);

    desk.run("spend --stop");
    assert_says(&desk.ask(REQUEST)[0], "budget", "stopped");
    desk.run("spend --resume");
    (0..4).for_each(|_| drop(desk.ask(REQUEST)));
    assert_eq!((vendor.heard().len(), desk.spent("usd_per_day")), (2, 0.2));
}

#[test]
fn each_line_of_json_says_whether_spending_is_stopped() {
    let desk = Desk::new();
    for (flag, stopped) in [("", false), ("--stop", true), ("", true), ("--resume", false)] {
        let lines = desk.run(&format!("spend --json {flag}")).lines();
        assert!(!lines.is_empty() && lines.iter().all(|line| line["stopped"] == stopped));
    }
}
