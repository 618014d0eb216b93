use playcall::{Value, json};

use crate::decision_models::answers;
use crate::support::*;
use crate::vendor::{Vendor, reply};

fn ollama(version: &'static str, models: Value) -> Vendor {
    Vendor::start(move |heard| match heard.path.as_str() {
        "/api/version" => reply(200, &json!({ "version": version })),
        "/api/tags" => reply(200, &json!({ "models": models })),
        "/api/show" => reply(
            200,
            &json!({
                "capabilities": [
                    if heard.body["model"] == "tev1" { "decision" } else { "completion" },
                ],
            }),
        ),
        _ => reply(200, &answers()),
    })
}

/// With no embedded model to be had, so that `auto` shows which it chose without loading it.
fn ask(server: &Vendor, flags: &str) -> Value {
    let desk = Desk::new();
    let mut command =
        desk.write("one.json", THREE_TYPES).command(&format!("ask one.json --json {flags}"));
    command.env("OLLAMA_HOST", server.url.replace("http://127.0.0.1", "0.0.0.0"));
    run(command.env("HF_HUB_CACHE", desk.path("empty")).env("HF_HUB_OFFLINE", "1"))
        .lines()
        .remove(0)
}

#[test]
fn auto_finds_a_local_decision_model_and_sends_it_plain_text() {
    let decision = |name| json!({"name": name, "capabilities": ["decision"]});
    let remote =
        json!({"name": "clef-flash:big", "capabilities": ["decision"], "remote_host": "elsewhere"});
    let cases = [
        (
            "0.40.5",
            json!([remote, decision("nimble"), decision("clef-flash:latest")]),
            "clef-flash:latest",
        ),
        ("0.35.0", json!([decision("clef-flash:latest"), decision("nimble")]), "nimble"),
        ("0.36.0", json!([{"name": "llama3"}, {"name": "tev1"}]), "tev1"),
    ];
    for (version, models, wanted) in cases {
        let server = ollama(version, models);
        assert_eq!(ask(&server, "")["by"], "local");
        let call = server.heard().pop().unwrap().body;
        assert_eq!(call["model"], wanted);
        assert_eq!(call["questions"]["go"]["instructions"], r#"{"question":"Where?"}"#);
        assert_eq!(
            call["questions"]["lamp"]["criteria"],
            json!({"true": "It is dark", "false": "No"})
        );
    }
}

#[test]
fn with_no_decision_model_auto_turns_to_the_embedded_one_and_nothing_is_pulled() {
    let chat_only = json!([
        {"name": "llama3", "capabilities": ["completion"]},
        {"name": "clef:cloud", "capabilities": ["decision"]},
    ]);
    for (version, cure) in [("0.40.5", "ollama pull clef-flash"), ("0.34.9", "too old")] {
        let server = ollama(version, chat_only.clone());
        assert_says(&ask(&server, ""), "no-ai", "the embedded model");
        assert_says(&ask(&server, "--provider ollama"), "no-ai", cure);
        assert!(
            server
                .heard()
                .iter()
                .all(|heard| ["/api/version", "/api/tags"].contains(&heard.path.as_str()))
        );
    }
}
