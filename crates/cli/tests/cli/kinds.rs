//! `agents try`, `review` and `check`.

use playcall::{Value, json};

use crate::support::*;
use crate::vendor::Vendor;

const AGENTS: &str = include_str!("../../../../examples/mountain/agents.json");
const VIEW: &str = include_str!("../../../../examples/mountain/view.json");
const TRY: &str = "agents try . --view view.json --ask climb:route=ice-cave --from 1 --json";

fn on_the_mountain(desk: Desk) -> Desk {
    desk.write("agents.json", AGENTS).write("view.json", VIEW);
    desk
}

#[test]
fn try_reports_the_decision_the_own_pick_and_the_cost() {
    let answers = json!({"goal": {"probabilities": {"rest": 0.8, "climb": 0.2}}});
    let usage = json!({"input_tokens": 1000, "output_tokens": 0});
    let vendor = Vendor::replying(200, json!({"answers": answers, "usage": usage}));
    let desk = on_the_mountain(Desk::using("typesafe", &vendor.url, ""));
    desk.write("view.json", VIEW.replace(r#""zone""#, r#""email": "a", "zone""#));
    let report = desk.run(TRY).lines().remove(0);
    assert_eq!(report["decision"]["args"], json!({"route": "ice-cave"}));
    let wanted = [json!("rest"), json!(true), json!(0.8), json!(42), json!(["game.email"])];
    let got = [
        &report["own"]["goal"],
        &report["overruled"],
        &report["p"]["goal"],
        &report["micros"],
        &report["dropped"],
    ];
    assert_eq!(got, wanted.each_ref());
    assert_eq!(desk.spent("usd_per_day"), 0.000_042);
}

#[test]
fn a_chat_model_gets_the_guides_prompt_and_fencing_voids_its_reply() {
    let object = json!({"goal": "climb", "args": {"route": "ice-cave"}, "say": "", "sayArgs": {}});
    for (text, engine) in
        [(object.to_string(), "chat"), (format!("```json\n{object}\n```"), "script")]
    {
        let reply = json!({"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"});
        let vendor = Vendor::replying(200, reply);
        let report =
            on_the_mountain(Desk::using("anthropic", &vendor.url, "")).run(TRY).lines().remove(0);
        assert_eq!([&report["engine"], &report["decision"]["goal"]], [engine, "climb"]);
        assert_eq!(report["p"], Value::Null);
        assert!(vendor.heard()[0].body["system"].to_string().contains("A patient mountain guide"));
    }
}

#[test]
fn the_embedded_model_answers_an_ask_on_a_full_view() {
    let mut view: Value = serde_json::from_str(VIEW).unwrap();
    view["rocks"] = (0..53).map(|n| json!({"x": n * 37, "y": n * 91, "kind": "scree"})).collect();
    assert!((1900..2048).contains(&view.to_string().len()), "{}", view.to_string().len());
    let desk = on_the_mountain(Desk::new());
    desk.write("view.json", view.to_string());
    let report = desk.run(&format!("{TRY} --provider embedded")).lines().remove(0);
    assert_eq!([&report["provider"], &report["own"]["args"]["route"]], ["local", "ice-cave"]);
}

#[test]
fn broken_files_get_exit_2_and_every_problem_with_its_line() {
    let desk = Desk::new();
    let agents = AGENTS
        .replace("view.routes\" } },\n    \"lead", "routes\" } },\n    \"lead")
        .replace("Orin", "Orin AI");
    desk.write("agents.json", agents).write("view.json", r#"{"party": 3}"#);
    let ran = desk.run("agents try . --view view.json --mode script");
    for problem in
        ["line 4: names.1", "line 13: goals.climb.args.route", "asks.climb.goal", "view.party"]
    {
        ran.assert_refused(problem);
    }
    let checked = desk.run("check . --provider none");
    assert_eq!((checked.code, checked.out.matches("error:").count()), (2, 3), "{}", checked.out);
}

#[test]
fn review_gives_a_verdict_a_line_with_no_rate_rules() {
    let vendor = Vendor::replying(
        200,
        json!({"answers": {"verdict": {"probabilities": {"ok": 0.2, "spam": 0.8}}}}),
    );
    let desk = Desk::using("typesafe", &vendor.url, "");
    let lines = desk
        .write("chat.txt", "mail kid@example.com\r\n\r\ncheap gold\ncheap gold")
        .run("review chat.txt --json")
        .lines();
    assert_eq!(lines[0], json!({"held": true, "why": "contact"}));
    assert_eq!(
        lines[1..],
        [(); 2].map(|()| json!({"held": true, "why": "ai", "label": "spam", "p_ok": 0.2}))
    );
    assert_eq!(vendor.heard()[0].body["state"], "cheap gold");
}

#[test]
fn check_warns_of_weak_wording_and_estimates_an_hour_with_no_call() {
    let vendor = Vendor::replying(500, Value::Null);
    let desk = Desk::using("typesafe", &vendor.url, "");
    let questions = json!({
        "fire": {"type": "noul", "instructions": "Should the turret not fire?"},
        "aim": {"type": "choice", "instructions": "Where?", "criteria": ["l", "r"]},
    });
    desk.write(
        "turret.json",
        json!({"state": {"angle": 37.5}, "questions": questions}).to_string(),
    );
    let lines = desk.run("check turret.json --json").lines();
    for path in ["state", "questions.fire", "questions.aim"] {
        let warns = |line: &Value| {
            line["severity"] == "warning" && line["path"].as_str().unwrap().starts_with(path)
        };
        assert!(lines.iter().any(warns), "{path}: {lines:?}");
    }
    let estimate = &lines.last().unwrap()["estimate"];
    assert!(
        estimate["asks_per_hour"] == 600.0 && estimate["usd_per_hour"].as_f64() > Some(0.0),
        "{estimate}"
    );
    assert_eq!(vendor.heard().len(), 0);
}

#[test]
fn check_finds_what_would_be_ignored_or_refused_later() {
    let desk = Desk::new();
    let check = |typed: &str, mistyped: &str, provider: &str| {
        desk.write("case.json", REQUEST.replace(typed, mistyped));
        let ran = desk.run(&format!("check case.json --provider {provider}"));
        (ran.code, ran.out)
    };
    for ((code, out), wanted_code, wanted) in [
        (check("floor", "flor", "none"), 0, r#"did you mean "floor""#),
        (check("floor", "rules", "none"), 0, "commands ignore it"),
        (check(r#""floor":{"go":"up"}"#, r#""expect":{"go":"u"}"#, "none"), 2, "expect.go"),
        (check("", "", "missing.understudy"), 2, "cannot use the understudy"),
    ] {
        assert!(code == wanted_code && out.contains(wanted), "{wanted}: {out}");
    }
}

#[test]
fn check_holds_a_request_to_the_providers_limits() {
    let options: Value = (0..27).map(|n| (format!("o{n}"), "An option")).collect();
    let request = json!({
        "state": "calm",
        "questions": {"go": {"type": "choice", "instructions": "Where?", "criteria": options}},
    });
    let ran = Desk::new()
        .write("wide.json", request.to_string())
        .run("check wide.json --provider ollama");
    assert!(ran.code == 2 && ran.out.contains("26"), "{}", ran.out);
}
