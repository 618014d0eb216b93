use playcall::{Engine, Value, json};

use crate::support::*;

#[tokio::test]
async fn only_the_owner_gets_in() {
    let studio = Studio::new(model(0));
    let lines = [
        "GET /office",
        "GET /office?token=wrong",
        "GET /metrics",
        "GET /api/office",
        "GET /api/history",
        "GET /api/spend",
        "POST /api/viewer/find",
        "POST /api/viewer/ask",
        "POST /api/viewer/force",
        "POST /api/settings",
        "POST /api/passes",
        "DELETE /api/passes/0123456789",
        "GET /api/rooms/1/guides",
        "POST /api/rooms/1/mute",
        "POST /_studio/api/agents/try",
    ];
    for line in lines {
        assert_eq!(
            studio.http(line, &[("authorization", "Bearer wrong")], "{}").await.status,
            401,
            "{line}"
        );
    }
    assert_eq!(studio.http(&format!("GET /office?token={OWNER}"), &[], "").await.status, 200);
    assert_eq!(
        studio.http("GET /healthz", &[], "").await.json,
        json!({"ok": true, "model": "ready"})
    );
}

#[tokio::test(start_paused = true)]
async fn the_overview_and_the_metrics_count_what_happened() {
    let studio = Studio::new(paid_model());
    let host = studio.join("a", 1).await;
    host.decide(json!({})).await;
    host.decide(json!({})).await;

    let overview = studio.overview().await;
    assert_eq!(
        overview["rooms"][0]["decides"],
        json!({"n": 2, "by": {"ai": 1, "pace": 1}, "msP50": 50, "neurons": 0.0})
    );
    assert_eq!(overview["rooms"][0]["usd"], 0.001);
    assert_eq!(overview["shares"][0]["counts"], json!([["wreck", 0], ["reef", 1]]));
    assert_eq!(overview["today"]["peak"]["brain-microdollars"], 1000.0);

    let metrics = studio.as_owner("GET /metrics", json!({})).await;
    for line in [
        r#"playcall_decisions_total{game="peak",kind="decide",by="floor",why="pace"} 1"#,
        r#"playcall_guard_spent{guard="usd_per_hour"} 0.001"#,
        "playcall_model_seconds_count 1",
        "playcall_sockets 1",
    ] {
        metrics.assert_says(200, line);
    }
}

#[tokio::test(start_paused = true)]
async fn the_budget_changes_and_spending_stops_while_it_runs() {
    let studio = Studio::new(paid_model());
    let host = studio.join("a", 1).await;
    let why_after = async |change: Value| {
        studio.as_owner("POST /api/settings", change).await.assert_says(200, "ok");
        pass(3000).await;
        host.decide(json!({})).await["why"].clone()
    };
    assert_eq!(why_after(json!({"limits": {"usd_per_day": 0}})).await, "budget");
    assert_eq!(why_after(json!({"limits": {"usd_per_day": 2}})).await, Value::Null);
    assert_eq!(why_after(json!({"stopped": true})).await, "budget");

    let config = playcall::Config::shipped().home(studio.folder.path());
    assert!(
        Engine::new(config).unwrap().is_spending_stopped().unwrap(),
        "for all who share the ledger"
    );
    assert_eq!(why_after(json!({"stopped": true})).await, "budget");
    assert_eq!(why_after(json!({"stopped": false})).await, Value::Null);

    let mistakes = [
        (json!({"limits": {"usd_per_day": -1}}), "from 0 up"),
        (json!({"limits": {"usd_per_week": 1}}), "usd_per_week"),
        (json!({"brains": {"guides": "oracle"}}), "oracle"),
        (json!({"stop": true}), "unknown field"),
    ];
    for (change, wanted) in mistakes {
        studio.as_owner("POST /api/settings", change).await.assert_says(400, wanted);
    }
}

#[tokio::test]
async fn a_tried_moment_joins_no_room_but_its_cost_counts() {
    let studio = Studio::new(paid_model());
    let tried = async |moment| studio.as_owner("POST /_studio/api/agents/try", moment).await.json;
    let mut moment = json!({
        "game": "peak",
        "view": {"party": [{"seat": 0}]},
        "asks": [{"k": "hurt", "from": 0}],
    });
    let report = tried(moment.clone()).await;
    assert_eq!(
        json!([report["decision"]["goal"], report["overruled"], report["micros"]]),
        json!(["tend", true, 1000])
    );
    assert_eq!(studio.overview().await["roomCount"], 0);

    moment["mode"] = "script".into();
    assert_eq!(tried(moment.clone()).await["provider"], "script");
    moment["mode"] = "oracle".into();
    assert_eq!(tried(moment).await["error"], "bad-request");
    assert_eq!(tried(json!({"game": "shy", "view": {}})).await["error"], "no-vocabulary");
}
