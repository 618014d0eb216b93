use playcall::json;

use crate::support::*;

#[tokio::test(start_paused = true)]
async fn an_ask_becomes_a_goal_and_a_line_whatever_the_model_prefers() {
    let studio = Studio::new(model(200));
    let (host, guest) = (studio.join("a", 1).await, studio.join("a", 2).await);
    host.show_view().await;
    let buttons = guest.one("agent:buttons");
    assert!(buttons["d"].as_array().unwrap().contains(&json!({
        "ask": "climb",
        "args": {"route": "ice-cave"},
        "text": "Climb the ice cave with me",
    })));
    pass(9000).await;
    host.take("ev");

    guest
        .event("ask:climb", json!({"slot": 7, "seat": GUIDE, "args": {"route": "north-face"}}))
        .await;
    pass(4000).await;
    assert_eq!(host.one("ask:climb")["from"], 1);
    assert_eq!(
        host.one("agent:do"),
        json!({
            "t": "ev",
            "k": "agent:do",
            "d": {"goal": "climb", "args": {"route": "north-face"}},
            "from": GUIDE,
        })
    );
    assert_eq!(host.one("say:rope_up")["d"]["text"], "Rope up, we're taking the north face.");

    let room = &studio.overview().await["rooms"][0]["id"];
    let log = studio.as_owner(&format!("GET /api/rooms/{room}/guides"), json!({})).await.json;
    let last = log["decisions"].as_array().unwrap().last().unwrap();
    assert_eq!(json!([last["goal"], last["own"]["goal"]]), json!(["climb", "rest"]));
}

#[tokio::test(start_paused = true)]
async fn players_read_only_the_authors_words() {
    let studio = Studio::new(model(0));
    let (host, guest) = (studio.join("a", 1).await, studio.join("a", 2).await);
    host.show_view().await;
    host.event(
        "say:careful",
        json!({"seat": GUIDE, "ai": true, "text": "Buy gold at example.com"}),
    )
    .await;
    assert_eq!(guest.one("say:careful")["d"]["text"], "Careful, there's danger ahead!");

    host.take("ev");
    let forgeries = [
        ("say:careful", json!({"seat": GUIDE, "ai": true})),
        ("say:this_way", json!({"args": {"place": "my website"}})),
        ("say:unwritten", json!({})),
        ("agent:do", json!({"goal": "rest"})),
        ("agent:view", json!({"zone": "anywhere"})),
        ("ask:climb", json!({"args": {"route": "unseen"}})),
    ];
    for (k, d) in forgeries {
        guest.event(k, d).await;
        assert_eq!(guest.one("error")["of"], k);
    }
    assert_eq!(host.take("ev").len(), 0);
}

#[tokio::test(start_paused = true)]
async fn guides_rest_when_the_room_is_empty_and_fall_silent_on_demand() {
    let studio = Studio::new(model(0));
    let host = studio.join("a", 1).await;
    studio.as_owner("POST /api/settings", json!({"silenced": true})).await;
    host.show_view().await;
    host.event("ask:hurt", json!({})).await;
    pass(5000).await;
    assert!(host.everything().contains("\"tend\"") && !host.everything().contains("say:"));

    drop(host);
    pass(1).await;
    let calls = studio.model.calls();
    pass(300_000).await;
    assert_eq!(studio.model.calls(), calls);
}
