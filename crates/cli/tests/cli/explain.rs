//! `explain`, and correcting with `train --from`.

use playcall::{Value, json};

use crate::support::*;

fn ask(air: u64) -> Value {
    let mut request: Value = REQUEST.parse().unwrap();
    (request["state"], request["floor"]) =
        (json!({ "air": air }), json!({"go": if air < 30 { "up" } else { "down" }}));
    request
}

/// Its history is the script's, and `script.understudy` has learned that.
fn played() -> Desk {
    let desk = Desk::new();
    desk.write(
        "asks.jsonl",
        String::from_iter((0..400).map(|n| format!("{}\n", ask(n * 37 % 100)))),
    );
    assert_eq!(desk.run("ask asks.jsonl --provider none").code, 0);
    desk.run("train --out script.understudy").assert_refused("--from-floor");
    assert_eq!(
        desk.run("train --from-floor --out script.understudy --json").lines()[0]["questions"][0]["agreement"],
        1.0
    );
    desk
}

#[test]
fn explain_answers_as_ask_does_and_says_why() {
    let desk = played();
    desk.write("low.json", ask(10).to_string());
    let [explained, asked] = ["explain", "ask"].map(|command| {
        desk.run(&format!("{command} low.json --provider script.understudy --json"))
            .lines()
            .remove(0)
    });
    for field in ["by", "picks", "p"] {
        assert_eq!(explained[field], asked[field]);
    }
    let first = &explained["because"]["go"][0];
    assert_eq!((&first["feature"], &first["value"]), (&json!("air"), &json!(10.0)));
    let shown = desk.run("explain low.json --provider script.understudy").out;
    assert!(shown.contains("go: up leads down by") && shown.contains("air is 10"), "{shown}");

    desk.run("explain low.json --provider none").assert_refused("--provider");
    desk.write("torn.jsonl", format!("{}\n{{\"state\":", ask(1)));
    desk.run("explain torn.jsonl --provider script.understudy")
        .assert_refused("torn.jsonl: line 2");
}

#[test]
fn a_file_is_corrected_by_a_case_and_a_bad_case_is_named() {
    let (desk, mut case) = (played(), ask(70));
    case["expect"] = json!({"go": "up"});
    desk.write("cases.jsonl", format!("{case}\n"));
    for from in ["script.understudy", "none"] {
        let shown =
            desk.run(&format!("train cases.jsonl --from {from} --out better.understudy")).out;
        assert!(
            shown.contains("go was down, and is now up") && shown.contains("when air is over"),
            "{shown}"
        );
        assert_eq!(
            desk.run("eval cases.jsonl --provider better.understudy --json").lines()[0]["accuracy"]
                ["right"],
            1
        );
    }
    let wrong =
        case.to_string().replace(r#""expect":{"go":"up"}"#, r#""expect":{"go":"sideways"}"#);
    desk.write("cases.jsonl", format!("{case}\n{wrong}\n"));
    desk.run("train cases.jsonl --from none --out better.understudy")
        .assert_refused("cases.jsonl: line 2: expect.go");
}

#[test]
fn inspect_refuses_files_of_another_kind() {
    let desk = played();
    desk.run("inspect asks.jsonl --no-open")
        .assert_refused("asks.jsonl: line 1: it is not a line of history");
    desk.run("inspect absent.jsonl --no-open").assert_refused("absent.jsonl");
    desk.run("inspect --cases asks.jsonl --no-open").assert_refused("asks.jsonl: line 1");
    desk.run("inspect --cases script.understudy --no-open")
        .assert_refused("script.understudy: line");
}

#[test]
fn check_gives_each_warning_once() {
    let (desk, mut request) = (Desk::new(), ask(10));
    request["state"]["email"] = "x".into();
    desk.write("many.jsonl", format!("{request}\n").repeat(50));
    let shown = desk.run("check many.jsonl --provider none").out;
    assert!(
        shown.matches("the sanitizer drops").count() == 1 && shown.contains("49 more lines"),
        "{shown}"
    );
}
