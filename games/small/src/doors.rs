//! A few doors, each with a prize, whose script takes the first. With a *flaw* it is a game that goes
//! wrong in one way, so that what practice says of such games can be tested.

use std::process::ExitCode;
use std::thread;

use playcall::goals::{Chooser, Goal, GoalStyle};
use playcall::{Engine, json};
use rand::{RngExt, SeedableRng};

use crate::Dice;

const ROOMS: usize = 4;
/// A flaw that comes and goes is in one seed of so many.
const ONE_SEED_IN: u64 = 40;

fn dive(chooser: &Chooser, seed: u64, asks: bool) -> f64 {
    let (mut dice, mut score) = (Dice::seed_from_u64(seed), 0);
    for _ in 0..ROOMS {
        let prizes =
            Vec::from_iter((0..dice.random_range(2..=4)).map(|_| dice.random_range(0..10)));
        let doors = prizes.iter().enumerate().map(|(door, prize)| {
            Goal::new(door, door as f64, "Open a door").facts(&json!({ "prize": prize }))
        });
        let door = if asks { chooser.choose("a room", doors).answer } else { None };
        score += prizes[door.unwrap_or(0)];
    }
    f64::from(score)
}

pub fn play(engine: &Engine, flaw: Option<&str>) -> ExitCode {
    let chooser = Chooser::new(engine, GoalStyle::new("Which door?"));
    if flaw == Some("plays-once") {
        println!("{}", json!({ "score": dive(&chooser, engine.seed(), true) }));
        return ExitCode::SUCCESS;
    }
    for episode in engine.episodes() {
        let seed = match flaw {
            Some("one-world") => 7,
            Some("unseeded") => rand::random(),
            _ => episode.seed(),
        };
        let score = dive(&chooser, seed, flaw != Some("never-asks"));
        match (flaw, seed % ONE_SEED_IN) {
            (Some("crashes"), 0) => {
                eprintln!("the roof fell in");
                return ExitCode::FAILURE;
            }
            (Some("hangs"), 0) => loop {
                thread::park();
            },
            (Some("not-a-number"), 0) => episode.end(f64::NAN),
            (Some("never-scores"), _) => {}
            (Some("one-score"), _) => episode.end(3.0),
            (Some("all-luck"), _) => episode.end(dive(&chooser, seed + 1, false)),
            _ => episode.end(score),
        }
    }
    ExitCode::SUCCESS
}
