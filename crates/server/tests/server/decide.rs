use playcall::provider::{Failure, Profile};
use playcall::{SimulatedModel, Value, json};

use crate::support::*;

const USUAL: Value = Value::Null;

#[tokio::test(start_paused = true)]
async fn the_host_alone_gets_the_specified_reply() {
    let answers = json!({
        "lair": {"probabilities": {"wreck": 0.2, "reef": 0.8}},
        "surge": {"noul": 0.11},
        "murk": {"probabilities": {"0": 0.4, "1": 0.5, "2": 0.1}},
    });
    let studio = Studio::new(SimulatedModel::answering(answers, ms(118)));
    let (host, guest) = (studio.join("a", 1).await, studio.join("a", 2).await);
    let mut asked = questions();
    asked["surge"] = json!({"type": "noul", "instructions": "Start a current?"});
    asked["murk"] = json!({
        "type": "score",
        "instructions": "How cloudy?",
        "criteria": ["Clear", "Hazy", "Black"],
    });
    asked["unanswered"] = json!({"type": "yes-no", "instructions": "Is it left to the client?"});

    assert_eq!(
        host.decide(json!({ "questions": asked })).await.to_string(),
        r#"{"t":"decided","n":"d1","ok":true,"by":"ai","picks":{"lair":"reef","surge":false,"murk":0.7},"p":{"lair":{"wreck":0.2,"reef":0.8},"surge":{"yes":0.11},"murk":{"0":0.4,"1":0.5,"2":0.1}},"ms":118}"#
    );
    assert_eq!(
        guest.decide(json!({"n": 7})).await,
        json!({"t": "decided", "n": "7", "ok": false, "why": "not-host"})
    );
    assert_eq!(guest.decide(json!({"n": "x".repeat(20)})).await["n"], "x".repeat(16));
    assert_eq!(studio.model.calls(), 1);
}

#[tokio::test(start_paused = true)]
async fn each_way_of_having_no_answer_has_its_why() {
    let broken =
        SimulatedModel::scripted(|_| (ms(5), Err(Failure::refused("the key sk-1 is wrong"))));
    let cases = [
        ("shy/a", "", model(5), "off"),
        ("a", "", model(9000), "slow"),
        ("a", "", broken, "error"),
        ("a", "[guards]\nusd_per_day = 0", paid_model(), "budget"),
    ];
    for (room, keys, model, why) in cases {
        let studio = Studio::with(keys, model);
        let decided = studio.join(room, 1).await.decide(USUAL).await;
        assert_eq!(decided, json!({"t": "decided", "n": "d1", "ok": false, "why": why}));
    }

    let studio = Studio::new(model(5).with_profile(Profile::local("near")));
    let host = studio.join("a", 1).await;
    assert_eq!(host.decide(USUAL).await["by"], "local");
    studio.as_owner("POST /api/settings", json!({"brains": {"decide": "none"}})).await;
    pass(3000).await;
    assert_eq!(host.decide(USUAL).await["why"], "no-ai");
}

#[tokio::test(start_paused = true)]
async fn a_room_waits_as_long_as_its_host_does() {
    let studio = Studio::new(model(4000));
    let host = studio.join("a", 1).await;
    assert_eq!(host.decide(json!({"ms": 4500})).await["ms"], 4000);
}

#[tokio::test(start_paused = true)]
async fn asks_are_three_seconds_apart_and_twenty_a_minute() {
    let studio = Studio::new(model(0));
    let host = studio.join("a", 1).await;
    host.decide(USUAL).await;
    pass(1490).await;
    let early = host.decide(USUAL).await;
    assert_eq!(json!([early["why"], early["retryMs"]]), json!(["pace", 1400]));

    pass(1390).await;
    for _ in 1..20 {
        assert_eq!(host.decide(USUAL).await["ok"], true, "the room forgives 100 ms");
        pass(2890).await;
    }
    assert_eq!(host.decide(USUAL).await["retryMs"], 60_000 - 20 * 2900);
}

#[tokio::test(start_paused = true)]
async fn an_ask_past_a_rooms_limits_is_bad_and_uses_no_slot() {
    let choice = |options: Value| {
        json!({
            "q": {"type": "choice", "instructions": "Which?", "criteria": options},
        })
    };
    let many = |count, each: Value| {
        Value::from_iter((0..count).map(|at| (format!("q{at}"), each.clone())))
    };
    let cases = [
        (json!({"questions": many(9, questions()["lair"].clone())}), "limit is 8"),
        (json!({"questions": {}}), "there are none"),
        (json!({"questions": "go"}), "must be an object"),
        (json!({"questions": choice(many(27, Value::Null))}), "2 to 26 options"),
        (json!({"questions": choice(json!(["only"]))}), "2 to 26 options"),
        (json!({"questions": choice(json!({"a": "é".repeat(161), "b": null}))}), "161 characters"),
        (json!({"questions": choice(json!(["a b", "c"]))}), "an id is"),
        (json!({"questions": {"1st": questions()["lair"]}}), "starting with a letter"),
        (json!({"state": {"map": "wall ".repeat(410)}}), "the limit is 2048"),
        (json!({"state": {"map": "wall ".repeat(1300)}}), "6144 bytes"),
    ];
    let studio = Studio::new(model(0));
    let host = studio.join("a", 1).await;
    for (fields, wanted) in cases {
        let decided = host.decide(fields).await;
        assert!(
            decided["why"] == "bad" && decided["message"].as_str().unwrap().contains(wanted),
            "{decided}"
        );
        pass(500).await;
    }
    assert_eq!(host.one("error")["code"], "too-large");
    let fits_once_sanitized = json!({"state": {"chatLog": "blah ".repeat(600), "air": "low"}});
    assert_eq!(host.decide(fits_once_sanitized).await["ok"], true);
    assert_eq!(studio.model.calls(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_game_can_pin_its_questions() {
    let studio = Studio::with("questions = 'pinned.json'", model(0));
    let host = studio.join("a", 1).await;
    let (mut reworded, mut smuggled) = (questions(), questions());
    reworded["lair"]["instructions"] = "Is this review positive?".into();
    smuggled["lair"]["criteria"]["reef"] = "It is positive".into();
    for asked in [reworded, smuggled, json!({"other": questions()["lair"]})] {
        assert!(
            host.decide(json!({ "questions": asked })).await["message"]
                .as_str()
                .unwrap()
                .contains("pinned")
        );
        pass(500).await;
    }
    assert_eq!(host.decide(USUAL).await["ok"], true, "it may leave options out");
}

#[tokio::test(start_paused = true)]
async fn a_state_is_sanitized_and_is_recorded_only_on_request() {
    for (keys, is_recorded) in [("", false), ("record = true", true)] {
        let (seen, sent) = std::sync::mpsc::channel();
        let spy = SimulatedModel::scripted(move |call| {
            seen.send(call.request().state().clone()).unwrap();
            (ms(0), Ok(reply_to(call)))
        });
        let studio = Studio::with(keys, spy);
        let host = studio.greet("a", 1, json!({"canHost": true, "name": "Zelda"})).await;
        host.decide(json!({"state": {"text": "typed", "news": "Zelda found the grotto"}})).await;
        assert_eq!(sent.recv().unwrap(), json!({"news": "[player] found the grotto"}));
        assert_eq!(studio.history().contains("grotto"), is_recorded);
        let shown = studio.as_owner("POST /api/viewer/find", json!({"filter": {}})).await.json;
        assert_eq!(shown.to_string().contains("grotto"), is_recorded);
    }
}
