use playcall::{Value, json};

use crate::support::*;

async fn say(client: &Client, text: &str) {
    client.send(json!({"t": "say", "text": text, "n": "c1"}));
    pass(2100).await;
}

fn fields(frame: &Value, names: &[&str]) -> Value {
    names.iter().map(|name| frame[name].clone()).collect()
}

#[tokio::test(start_paused = true)]
async fn a_line_reaches_everyone_and_a_held_one_only_its_sender() {
    let studio = Studio::new(model(40));
    let (ada, bob) =
        (studio.greet("a", 1, json!({"name": "Ada"})).await, studio.join("a", 2).await);
    say(&ada, "<b>north</b> face next").await;
    let names = ["name", "seat", "by", "text", "n"];
    assert_eq!(
        fields(&ada.one("line"), &names),
        json!(["Ada", 0, "player", "<b>north</b> face next", "c1"])
    );
    assert_eq!(
        fields(&bob.one("line"), &names),
        json!(["Ada", 0, "player", "<b>north</b> face next", null])
    );

    for (text, why) in [
        ("you twerp", "ai"),
        ("mail kid@example.com", "contact"),
        (&"a ".repeat(100), "long"),
        (&"a ".repeat(999), "long"),
    ] {
        say(&ada, text).await;
        assert_eq!(fields(&ada.one("held"), &["why", "n"]), json!([why, "c1"]));
    }
    assert_eq!(bob.take("line"), [Value::Null; 0]);
    let counts = studio.overview().await["chat"].clone();
    assert_eq!(
        fields(&counts, &["delivered", "reviewed", "held:contact", "label:insult"]),
        json!([1, 2, 1, 1])
    );
    assert!(!studio.history().contains("twerp"));
}

#[tokio::test(start_paused = true)]
async fn slow_mode_says_until_when_and_spares_the_owner() {
    let studio = Studio::new(model(0));
    let (player, owner) = (
        studio.greet("a", 1, json!({"owner": "wrong"})).await,
        studio.greet("a", 2, json!({ "owner": OWNER })).await,
    );
    for client in [&player, &owner] {
        client.tell(json!({"t": "say", "text": "one"})).await;
        client.tell(json!({"t": "say", "text": "two"})).await;
    }
    assert!(player.one("slow")["until"].is_u64());
    let marks: Value = player.take("line").iter().map(|line| line["owner"].clone()).collect();
    assert_eq!((marks, studio.model.calls()), (json!([null, true, true]), 1));
}

#[tokio::test(start_paused = true)]
async fn a_slow_model_does_not_stop_chat() {
    let studio = Studio::new(model(9000));
    let player = studio.join("a", 1).await;
    say(&player, "anyone there").await;
    player.one("line");
    assert_eq!(studio.overview().await["chat"]["skipped"], 1);
}

#[tokio::test(start_paused = true)]
async fn only_the_owner_mutes_and_coming_back_does_not_lift_it() {
    let studio = Studio::new(model(0));
    let (owner, troll) = (
        studio.greet("a", 1, json!({ "owner": OWNER })).await,
        studio.greet("a", 2, json!({})).await,
    );
    troll.tell(json!({"t": "mute", "seat": 0})).await;
    owner.tell(json!({"t": "mute", "seat": 1})).await;
    let back = studio.greet("a", 2, json!({"token": troll.one("welcome")["token"]})).await;
    say(&back, "hello again").await;
    say(&owner, "carry on").await;
    assert_eq!(
        (back.one("held")["why"].as_str(), back.one("line")["seat"].as_u64()),
        (Some("muted"), Some(0))
    );
}

#[tokio::test(start_paused = true)]
async fn in_a_kids_room_nothing_typed_is_shown() {
    let studio = Studio::with("[games.peak.servers.tots]\nkids = true", model(0));
    let kid = studio.greet("a?server=tots", 1, json!({"name": "Ada Lovelace"})).await;
    let welcome = kid.one("welcome");
    assert_eq!(welcome["name"], "Player 1");
    assert_eq!(
        fields(&welcome["policy"], &["kids", "maxSkill", "maxAggression"]),
        json!([true, 3, 0.3])
    );
    say(&kid, "where do you live").await;
    assert_eq!(kid.one("held")["why"], "off");
    kid.tell(json!({"t": "say", "say": "gg", "text": "smuggled"})).await;
    assert_eq!(fields(&kid.one("line"), &["say", "text"]), json!(["gg", "Good game!"]));

    let adult = studio.greet("a", 2, json!({})).await;
    assert_eq!(adult.one("welcome")["seat"], 0, "the same name on another server is another room");
}
