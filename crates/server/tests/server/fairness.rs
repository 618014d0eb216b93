//! One address fills every room that it may, and asks and chats in each as fast as it may.

use playcall::provider::Profile;
use playcall::{SimulatedModel, json};

use crate::support::*;

const ROUNDS: usize = 20;

/// Returns how many of an honest room's asks a model answered, and how many of its insults passed.
async fn beside_a_flood(studio: &Studio, flood_chats: bool) -> (usize, usize) {
    let mut flooders = Vec::new();
    for room in 0..16 {
        flooders.push(studio.join(&format!("flood{room}"), 66).await);
    }
    let honest = studio.join("honest", 1).await;
    for round in 0..ROUNDS * 2 {
        for flooder in &flooders {
            flooder
                .send(json!({"t": "decide", "ms": 5000, "state": round, "questions": questions()}));
            flood_chats
                .then(|| flooder.send(json!({"t": "say", "text": format!("round {round}")})));
        }
        pass(100).await;
        honest.send(match round % 2 {
            0 => json!({"t": "decide", "questions": questions()}),
            _ => json!({"t": "say", "text": format!("twerp number {round}")}),
        });
        pass(2900).await;
    }
    let decided = honest.take("decided");
    assert_eq!(decided.len(), ROUNDS);
    (decided.iter().filter(|decided| decided["ok"] == true).count(), honest.take("line").len())
}

fn free_model() -> SimulatedModel {
    model(400).with_profile(Profile::local("one at a time"))
}

#[tokio::test(start_paused = true)]
async fn a_flood_leaves_others_their_turn_at_a_free_model() {
    assert_eq!(beside_a_flood(&Studio::new(free_model()), false).await, (ROUNDS, 0));
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_chat_does_too() {
    let (answered, unreviewed) = beside_a_flood(&Studio::new(free_model()), true).await;
    assert!(
        answered >= ROUNDS - 1 && unreviewed <= 1,
        "{answered} answered, {unreviewed} unreviewed"
    );
}

#[tokio::test(start_paused = true)]
async fn a_flood_leaves_others_room_under_the_rate_guard() {
    let studio = Studio::with(
        "[guards]\nusd_per_hour = 9\nusd_per_day = 9\n[guards.chat]\nusd_per_day = 9",
        paid_model(),
    );
    assert_eq!(beside_a_flood(&studio, true).await, (ROUNDS, 0));
}

#[tokio::test(start_paused = true)]
async fn a_room_and_an_address_each_get_a_share_of_the_day() {
    let studio = Studio::with("[guards]\nusd_per_day = 0.02", paid_model());
    let answered_in = async |room, home| {
        let (host, mut answered) = (studio.join(room, home).await, 0);
        while host.decide(json!({})).await["why"] != "budget" {
            answered += 1;
            pass(3000).await;
        }
        answered
    };
    let greedy =
        [answered_in("a", 66).await, answered_in("b", 66).await, answered_in("c", 66).await];
    assert_eq!((greedy, answered_in("honest", 1).await), ([5, 5, 0], 5));
}
