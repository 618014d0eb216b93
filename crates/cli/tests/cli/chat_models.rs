use playcall::{Value, json};

use crate::support::*;
use crate::vendor::{Vendor, reply};

const PICKED: &str = r#"{"go":"Down","lamp":true,"fear":2}"#;

fn assert_bare_picks(result: &Value) {
    let wanted = json!(["ai", {"go": "down", "lamp": true, "fear": 2.0}, {}]);
    assert_eq!(json!([result["by"], result["picks"], result["p"]]), wanted, "{result}");
}

fn claude(text: &str, stop_reason: &str) -> Vendor {
    let content = json!([{"type": "thinking"}, {"type": "text", "text": text}]);
    Vendor::replying(
        200,
        json!({
            "content": content,
            "stop_reason": stop_reason,
            "usage": {"input_tokens": 300, "output_tokens": 20},
        }),
    )
}

#[test]
fn anthropic_is_held_to_a_schema_and_gives_picks_with_no_probabilities() {
    let vendor = claude(PICKED, "end_turn");
    let desk = Desk::using("anthropic", &vendor.url, "");
    assert_bare_picks(&desk.ask(THREE_TYPES)[0]);
    assert_eq!(desk.spent("usd_per_day"), 0.0004);

    let heard = &vendor.heard()[0];
    assert!(
        heard.path == "/v1/messages"
            && heard.headers["x-api-key"] == KEY
            && heard.body["max_tokens"] == 200
    );
    let properties = json!({
        "go": {"type": "string", "enum": ["up", "down"]},
        "lamp": {"type": "boolean"},
        "fear": {"type": "integer", "enum": [0, 1, 2]},
    });
    let schema = json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["go", "lamp", "fear"],
        "properties": properties,
    });
    assert_eq!(heard.body["output_config"]["format"]["schema"], schema);
}

#[test]
fn anything_but_the_exact_object_is_void_and_still_charged() {
    let cases = [
        (format!("```json\n{PICKED}\n```"), "end_turn"),
        (format!("{PICKED} Hope that helps!"), "end_turn"),
        (PICKED.replace("Down", "sideways"), "end_turn"),
        (PICKED.replace("true", "\"yes\""), "end_turn"),
        (PICKED.replace('2', "3"), "end_turn"),
        (PICKED.replace('}', r#","confidence":0.9}"#), "end_turn"),
        (PICKED.replace(r#","fear":2"#, ""), "end_turn"),
        (PICKED.to_owned(), "max_tokens"),
    ];
    for (text, stop_reason) in cases {
        let desk = Desk::using("anthropic", &claude(&text, stop_reason).url, "");
        assert_says(&desk.ask(THREE_TYPES)[0], "error", "void");
        assert_eq!(desk.last_record()["nano_usd"], 400_000);
    }
}

fn completion(content: &str, logprobs: Value) -> Value {
    let choice = json!({
        "message": {"content": content, "refusal": null},
        "finish_reason": "stop",
        "logprobs": logprobs,
    });
    json!({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 1}})
}

#[test]
fn logprobs_become_probabilities_for_each_question() {
    let top = [("B", 0.4), (" B", 0.2), ("A", 0.2), ("Z", 0.1), ("The", 0.1)];
    let top = top.map(|(token, p): (_, f64)| json!({"token": token, "logprob": p.ln()}));
    let vendor = Vendor::replying(
        200,
        completion("B", json!({"content": [{"token": "B", "top_logprobs": top}]})),
    );
    let desk = Desk::using("openai-chat", &vendor.url, "model = 'chatty'");
    let wanted = json!({
        "go": {"up": 0.25, "down": 0.75},
        "lamp": {"yes": 0.25},
        "fear": {"0": 0.25, "1": 0.75, "2": 0.0},
    });
    assert_eq!(desk.ask(THREE_TYPES)[0]["p"], wanted);
    assert!(
        vendor
            .heard()
            .iter()
            .all(|heard| heard.path == "/v1/chat/completions" && heard.body["top_logprobs"] == 20)
    );
    assert_eq!(desk.last_record()["usage"], json!({"input_tokens": 300, "output_tokens": 3}));
}

#[test]
fn a_server_with_no_logprobs_is_asked_by_schema_from_then_on() {
    let rejects = (400, json!({"error": {"message": "logprobs are not supported"}}));
    for (status, body) in [rejects, (200, completion("Let me think", Value::Null))] {
        let vendor =
            Vendor::start(
                move |heard| match heard.body["response_format"]["json_schema"]["strict"] {
                    Value::Bool(true) => reply(200, &completion(PICKED, Value::Null)),
                    _ => reply(status, &body),
                },
            );
        let results = Desk::using("openai-chat", &vendor.url, "model = 'chatty'")
            .ask(&format!("{THREE_TYPES}\n{THREE_TYPES}"));
        results.iter().for_each(assert_bare_picks);
        assert_eq!(vendor.heard().len(), 3 + 2);
    }
}

#[test]
fn a_workers_ai_chat_model_gets_the_schema_directly_unless_it_rejects_one() {
    let vendor = Vendor::start(|heard| match heard.body.get("response_format") {
        Some(_) => reply(
            400,
            &json!({
                "success": false,
                "errors": [{"code": 5025, "message": "This model doesn't support JSON Schema"}],
            }),
        ),
        None => reply(
            200,
            &json!({
                "success": true,
                "result": {
                    "response": PICKED,
                    "usage": {"prompt_tokens": 1000, "completion_tokens": 0},
                },
            }),
        ),
    });
    let desk = Desk::using(
        "workers-ai",
        &vendor.url,
        "account_id = 'acc'\nmodel = '@cf/meta/llama-3.1-8b-instruct-fp8-fast'",
    );
    assert_bare_picks(&desk.ask(THREE_TYPES)[0]);
    let heard = &vendor.heard()[0];
    assert_eq!(heard.path, "/accounts/acc/ai/run/@cf/meta/llama-3.1-8b-instruct-fp8-fast");
    assert_eq!(heard.body["response_format"]["json_schema"]["type"], "object");
    assert_eq!(desk.spent("neurons_per_day"), 4.119);
}
