//! Goal choice. Only its sentence says what a goal is, how far, and whether it failed. A script
//! teaches.

use playcall::goals::{Goal, GoalStyle};
use playcall::{Decision, Value, json};
use rand::prelude::*;

/// Each errand's words, its worth, and the need that it meets.
const ERRANDS: [(&str, f64, &str); 6] = [
    ("Dig the gold seam", 30.0, "poor"),
    ("Dig the tin seam", 10.0, "poor"),
    ("Drink at the well", 0.0, "thirsty"),
    ("Pick the berries", 5.0, "hungry"),
    ("Sleep in the hut", 0.0, "tired"),
    ("Chop the old oak", 15.0, "cold"),
];

pub fn rows() -> impl Iterator<Item = Value> {
    let mut dice = StdRng::seed_from_u64(2);
    (0..).map(move |n| row(&mut dice, n / 100))
}

fn row(dice: &mut StdRng, run: u32) -> Value {
    let feels = ["poor", "thirsty", "hungry", "tired", "cold", "well"][dice.random_range(0..6)];
    let (mut goals, mut worths) = (Vec::new(), Vec::new());
    for id in 0..dice.random_range(2..=6_usize) {
        let ((words, worth, need), distance) =
            (ERRANDS[dice.random_range(0..6)], dice.random_range(1..60));
        let (side, failures) = (
            ["north", "south", "east", "west"][dice.random_range(0..4)],
            [0, 0, 0, 1, 2][dice.random_range(0..5)],
        );
        goals.push(Goal::new(id, distance, format!("{words}, {side} of Ada")).failures(failures));
        worths.push(
            worth + 40.0 * f64::from(need == feels)
                - f64::from(distance)
                - 25.0 * f64::from(failures),
        );
    }
    let state = json!({"ada": {"feels": feels}});
    let choice = GoalStyle::new("What should Ada do next?")
        .margin(f64::INFINITY)
        .failure_penalty(0.0)
        .choice(&state, goals);
    let best = choice.shortlist().map(|(_, id)| worths[*id]).fold(f64::MIN, f64::max);
    let right: Vec<_> = choice
        .shortlist()
        .filter(|(_, id)| worths[**id] == best)
        .map(|(letter, _)| letter)
        .collect();
    json!({
        "run": run,
        "state": state,
        "questions": choice.request().questions(),
        "expect": {"next": right},
    })
}
