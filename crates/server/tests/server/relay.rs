use playcall::json;
use playcall_server::Settings;

use crate::support::*;

#[tokio::test(start_paused = true)]
async fn decide_has_a_rooms_pace_and_limits() {
    let studio = Studio::new(model(100));
    let ask = async |game, room| {
        let body = json!({"game": game, "room": room, "state": {}, "questions": questions()});
        studio.post("/v1/decide", body).await.json
    };
    assert_eq!(
        ask("peak", "m1").await,
        json!({
            "ok": true,
            "by": "ai",
            "picks": {"lair": "reef"},
            "p": {"lair": {"wreck": 0.0, "reef": 1.0}},
            "ms": 100,
        })
    );
    assert_eq!(ask("peak", "m1").await, json!({"ok": false, "why": "pace", "retryMs": 2800}));
    assert_eq!(ask("peak", "m2").await["ok"], true);
    assert_eq!(ask("shy", "m1").await["why"], "off");
    assert_eq!(ask("unknown", "m1").await["error"], "not-found");
    studio.post("/v1/decide", json!({"game": "peak"})).await.assert_says(400, "room: is missing");
    studio
        .post("/v1/review", json!({"room": 1, "sever": "juniors"}))
        .await
        .assert_says(400, "did you mean");
    studio.post("/v1/review", json!({"room": 1, "kids": true})).await.assert_says(400, "kids:");
    studio.post("/v1/decide", json!({"room": 1})).await.assert_says(400, "game: is missing");
    studio.http("POST /v1/decide", &[], "{\"room\":").await.assert_says(400, "cut off");
}

#[tokio::test(start_paused = true)]
async fn review_has_a_rooms_rules() {
    let studio = Studio::new(model(40));
    let review = async |seat, text| {
        studio
            .post("/v1/review", json!({"game": "peak", "room": 1, "seat": seat, "text": text}))
            .await
            .json
    };
    assert_eq!(review(0, "nice  climb").await, json!({"held": false, "text": "nice climb"}));
    assert_eq!(review(0, "and again").await["why"], "slow");
    assert_eq!(review(1, "you twerp").await["why"], "ai");
    assert_eq!(review(2, "mail kid@example.com").await["why"], "contact");
    assert_eq!(review(64, "hello").await["error"], "bad-request");
}

#[tokio::test(start_paused = true)]
async fn a_guide_answers_asks_and_thinks_only_while_called() {
    let studio = Studio::new(model(200));
    let view = json!({"party": [{"seat": 0}], "routes": ["north-face", "ice-cave"]});
    let mut body = json!({
        "game": "peak",
        "room": "m1",
        "view": view,
        "asks": [{"k": "climb", "args": {"route": "north-face"}, "from": 0}],
    });
    let reply = studio.post("/v1/guide", body.clone()).await.json;
    assert_eq!(reply["decision"]["args"], json!({"route": "north-face"}), "{reply}");
    assert_eq!(reply["text"], "Rope up, we're taking the north face.");

    let again = studio.post("/v1/guide", body.clone()).await.json;
    assert_eq!(json!([again["decision"], again["goal"]["goal"]]), json!([null, "climb"]));
    pass(300_000).await;
    assert_eq!(studio.model.calls(), 1);

    body["asks"][0]["k"] = "dance".into();
    studio.post("/v1/guide", body).await.assert_says(400, "dance");
}

#[tokio::test(start_paused = true)]
async fn each_client_key_has_rooms_of_its_own() {
    let studio = Studio::set_up("", model(0), Settings::new().client_keys(["one", " two"]));
    let body = json!({"game": "peak", "room": "m1", "questions": questions()}).to_string();
    for (key, status, wanted) in [
        ("one", 200, "picks"),
        ("two", 200, "picks"),
        ("one", 200, "pace"),
        ("three", 401, "client key"),
    ] {
        let headers = [("authorization", &*format!("Bearer {key}"))];
        studio.http("POST /v1/decide", &headers, body.clone()).await.assert_says(status, wanted);
    }
}

async fn decide_18_times(studio: &Studio, questions: playcall::Value) -> Vec<playcall::Value> {
    let mut results = Vec::new();
    for noise in 70..88 {
        let body =
            json!({"game": "peak", "room": "m", "state": {"noise": noise}, "questions": questions});
        results.push(studio.post("/v1/decide", body).await.json);
    }
    results
}

#[tokio::test(start_paused = true)]
async fn the_configs_pace_replaces_a_rooms_own() {
    let studio =
        Studio::with("[pace]\ngap_ms = 0\nper_minute = 1000\nin_flight = 64", paid_model());
    assert!(decide_18_times(&studio, questions()).await.iter().all(|result| result["by"] == "ai"));
}

#[tokio::test(start_paused = true)]
async fn an_understudy_takes_no_slot_of_the_pace_and_is_named_except_on_a_socket() {
    let bytes = include_bytes!("../../../cli/tests/released/files/alarm.understudy");
    let understudy = playcall::understudy::Understudy::from_bytes(bytes).unwrap();
    let (folder, config) = files("");
    let engine = playcall::Engine::builder(config).provider("alarm", understudy).without_threads();
    let server = playcall_server::Server::new(engine, Settings::new()).unwrap();
    let studio = Studio { server, model: model(0), folder };

    let questions = json!({"ring": {"type": "noul", "instructions": "Ring the bell?"}});
    let results = decide_18_times(&studio, questions.clone()).await;
    assert!(results.iter().all(|result| result["by"] == "understudy"), "{results:?}");
    let on_a_socket = json!({"state": {"noise": 90}, "questions": questions});
    assert_eq!(studio.join("r", 1).await.decide(on_a_socket).await["by"], "local");
}
