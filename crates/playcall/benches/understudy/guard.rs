//! A guard's three questions, about nested numbers, words and a list of enemies. A script teaches.

use playcall::{Value, json};
use rand::prelude::*;

struct Enemy {
    kind: &'static str,
    distance: f64,
    health: u32,
}

pub fn rows() -> impl Iterator<Item = Value> {
    let mut dice = StdRng::seed_from_u64(1);
    (0..).map(move |n| row(&mut dice, n / 100))
}

fn row(dice: &mut StdRng, run: u32) -> Value {
    let (health, arrows, allies) =
        (dice.random_range(1..=100), dice.random_range(0..12), dice.random_range(0..4));
    let (is_night, weather) =
        (dice.random_bool(0.4), ["clear", "heavy rain", "thick fog"][dice.random_range(0..3)]);
    let enemy = |dice: &mut StdRng| Enemy {
        kind: ["wolf", "bandit", "bandit", "troll"][dice.random_range(0..4)],
        distance: f64::from(dice.random_range(10..600)) / 10.0,
        health: dice.random_range(5..=60),
    };
    let enemies: Vec<_> = (0..dice.random_range(0..7)).map(|_| enemy(dice)).collect();

    let nearest = |kind: Option<&str>| {
        enemies
            .iter()
            .filter(|enemy| kind.is_none_or(|kind| kind == enemy.kind))
            .map(|enemy| enemy.distance)
            .fold(999.0, f64::min)
    };
    let sight = if weather == "thick fog" { 20.0 } else { 40.0 };
    let action = match nearest(None) {
        far if far > sight && health < 50 => "rest",
        far if far > sight => "patrol",
        _ if health < 25 || nearest(Some("troll")) < 15.0 => "flee",
        near if near > 8.0 && arrows > 0 => "shoot",
        _ => "charge",
    };
    let alarm = enemies.len() > allies + 2 || is_night && nearest(None) < 10.0;
    let threat: u32 = enemies.iter().map(|enemy| enemy.health).sum();
    let fear = u8::from(threat > health) + u8::from(nearest(Some("troll")) < 30.0);
    json!({
        "run": run,
        "state": {
            "guard": {"health": health, "arrows": arrows, "allies": allies},
            "world": {"night": is_night, "weather": weather},
            "enemies": Vec::from_iter(enemies.iter().map(|enemy| json!({
                "kind": enemy.kind,
                "distance": enemy.distance,
                "health": enemy.health,
            }))),
        },
        "questions": {
            "action": {
                "type": "choice",
                "instructions": "What does the guard do?",
                "criteria": ["patrol", "rest", "shoot", "charge", "flee"],
            },
            "alarm": {"type": "noul", "instructions": "Does he raise the alarm?"},
            "fear": {
                "type": "score",
                "instructions": "How afraid is he?",
                "criteria": ["Calm", "Uneasy", "Terrified"],
            },
        },
        "expect": {"action": action, "alarm": alarm, "fear": fear},
    })
}
