use std::net::IpAddr;

use playcall::json;

use crate::support::*;

#[tokio::test(start_paused = true)]
async fn the_first_able_client_hosts_and_the_next_takes_over() {
    let studio = Studio::new(model(0));
    let watcher = studio.greet("a", 1, json!({"name": " Ada\u{202e} "})).await;
    let welcome = watcher.one("welcome");
    assert_eq!(
        json!([welcome["seat"], welcome["name"], welcome["role"], welcome["host"]]),
        json!([0, "Ada", "player", null])
    );
    assert_eq!(
        welcome["peers"],
        json!([{"id": "g7", "seat": 7, "name": "Tess · AI", "role": "guide", "ai": true}])
    );

    let (first, second) = (studio.join("a", 2).await, studio.join("a", 3).await);
    assert_eq!(watcher.one("host")["host"], 1);
    assert_eq!(watcher.take("join").len(), 2);
    drop(first);
    pass(1).await;
    assert_eq!(watcher.one("leave")["seat"], 1);
    assert_eq!(second.one("host")["role"], "host");
    assert_eq!(second.decide(json!({})).await["ok"], true);
}

#[tokio::test(start_paused = true)]
async fn a_token_brings_a_seat_back_and_closes_the_stale_link() {
    let studio = Studio::new(model(0));
    let (_host, stale) = (studio.join("a", 1).await, studio.greet("a", 2, json!({})).await);
    let token = stale.one("welcome")["token"].clone();
    let fresh = studio.greet("a", 3, json!({ "token": token })).await;
    assert_eq!(fresh.one("welcome")["seat"], 1);
    assert_eq!(stale.one("error")["code"], "replaced");
    assert_eq!(studio.greet("a", 4, json!({"token": "guessed"})).await.one("welcome")["seat"], 2);
}

#[tokio::test(start_paused = true)]
async fn frames_wait_for_hello_and_silence_closes() {
    let studio = Studio::new(model(0));
    let mut connection = studio.server.connect("peak", "a", IpAddr::from([192, 0, 2, 1])).unwrap();
    for frame in [
        json!({"t": "ping"}),
        json!({"t": "hello"}),
        json!([1]),
        json!({"t": "dance"}),
        json!({"t": "ping", "c": 5}),
    ] {
        connection.send(&frame);
    }
    assert_eq!(connection.receive().await.unwrap()["t"], "welcome");
    assert_eq!(connection.receive().await.unwrap()["c"], 5);
    let last_heard = tokio::time::Instant::now();
    assert_eq!(connection.receive().await.unwrap()["code"], "silent");
    assert_eq!((last_heard.elapsed(), connection.receive().await), (ms(10_000), None));
}

#[tokio::test(start_paused = true)]
async fn a_games_own_events_are_passed_along_within_the_caps() {
    let studio = Studio::new(model(0));
    let [a, b, c] =
        [studio.join("a", 1).await, studio.join("a", 2).await, studio.join("a", 3).await];
    let elsewhere = studio.join("b", 4).await;
    a.tell(json!({"t": "ev", "k": "move", "d": [1, 2], "from": 2})).await;
    a.tell(json!({"t": "ev", "k": "whisper", "to": 2})).await;
    a.event("map", "x".repeat(17_000).into()).await;

    assert_eq!(b.one("ev"), json!({"t": "ev", "k": "move", "d": [1, 2], "from": 0}));
    assert_eq!([&a, &c, &elsewhere].map(|client| client.take("ev").len()), [0, 2, 0]);
    assert_eq!(a.one("error")["code"], "too-large");
}

#[tokio::test(start_paused = true)]
async fn a_flood_is_warned_once_and_then_closed() {
    let studio = Studio::new(model(0));
    let (flooder, guest) = (studio.join("a", 1).await, studio.join("a", 2).await);
    (0..200).for_each(|_| flooder.send(json!({"t": "decide", "questions": questions()})));
    pass(10).await;
    let codes: Vec<_> = flooder.take("error").iter().map(|error| error["code"].clone()).collect();
    assert_eq!(codes, ["rate", "flood"]);
    assert_eq!(flooder.take("decided").len(), 102, "each ask before the close has a reply");
    assert_eq!((guest.one("host")["role"].as_str(), studio.model.calls()), (Some("host"), 1));
}

#[tokio::test(start_paused = true)]
async fn a_client_that_does_not_read_is_closed_alone() {
    let studio = Studio::new(model(0));
    let (talker, reader) = (studio.join("a", 1).await, studio.join("a", 2).await);
    let mut deaf = studio.server.connect("peak", "a", IpAddr::from([192, 0, 2, 3])).unwrap();
    deaf.send(&json!({"t": "hello"}));
    for _ in 0..80 {
        talker.event("map", "x".repeat(16_000).into()).await;
    }
    let mut last = json!(null);
    while let Some(frame) = deaf.receive().await {
        last = frame;
    }
    assert_eq!((last["code"].as_str(), reader.take("map").len()), (Some("slow"), 80));
}

#[tokio::test(start_paused = true)]
async fn seats_rooms_and_sockets_are_capped() {
    let keys = "seats = 3\n[server]\nrooms = 3\nrooms_per_address = 2\nsockets_per_address = 3";
    let studio = Studio::with(keys, model(0));
    let refusal = async |room, home| {
        studio.greet(room, home, json!({})).await.one("error")["message"].to_string()
    };
    let mut held = vec![studio.join("a", 1).await, studio.join("b", 1).await];
    assert!(refusal("c", 1).await.contains("rooms_per_address"));
    held.extend([studio.join("a", 1).await, studio.join("c", 2).await]);
    assert!(refusal("a", 2).await.contains("every seat is taken"));
    assert!(refusal("d", 3).await.contains("as many rooms"));

    let connect = |address: &str| studio.server.connect("peak", "b", address.parse().unwrap());
    assert!(connect("::ffff:192.0.2.1").unwrap_err().to_string().contains("sockets_per_address"));
    let one_home = ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8::4"].map(connect);
    assert_eq!(one_home.map(|opened| opened.is_ok()), [true, true, true, false]);

    drop(held);
    pass(61_000).await;
    assert_eq!(studio.overview().await["roomCount"], 0);
}

#[tokio::test(start_paused = true)]
async fn leaving_and_coming_back_does_not_reset_the_pace() {
    let studio = Studio::new(model(0));
    studio.join("a", 1).await.decide(json!({})).await;
    assert_eq!(studio.join("a", 1).await.decide(json!({})).await["why"], "pace");
}

#[test]
fn a_games_mistakes_are_named_before_anything_starts() {
    let cases = [
        ("seats = 65", "games.peak.seats: must be from 1 to 64"),
        ("origins = ['example.com']", "games.peak.origins"),
        ("questions = 'game.json'", "game.json: line 1"),
        ("[games.peak.servers.tots.chat]\nlength = 5", "games.peak.servers.tots.chat.length"),
        ("[games.lost]\ndir = 'nowhere'", "there is no game.json or agents.json"),
    ];
    for (keys, wanted) in cases {
        let (_folder, config) = files(keys);
        let problem = playcall_server::Server::check(&config).unwrap_err().to_string();
        assert!(problem.contains(wanted), "{problem}");
    }
}
