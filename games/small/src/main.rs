//! Small, fast games on which practice is tested and measured: `small-games NAME`.

mod cards;
mod doors;
mod herd;
mod snake;

use std::process::ExitCode;

use playcall::{Engine, Episode, json};
use rand::SeedableRng;

type Dice = rand_chacha::ChaCha8Rng;

fn dice(episode: &Episode) -> Dice {
    Dice::seed_from_u64(episode.seed())
}

fn main() -> Result<ExitCode, playcall::Error> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let engine = Engine::start()?;
    let play: fn(&Engine, &Episode) -> f64 = match arguments.first().map(String::as_str) {
        Some("snake") => snake::play,
        Some("cards") => cards::play,
        Some("herd") => herd::play,
        Some("doors") => return Ok(doors::play(&engine, arguments.get(1).map(String::as_str))),
        _ => {
            eprintln!("name a game: snake, cards, herd or doors");
            return Ok(ExitCode::from(2));
        }
    };
    for episode in engine.episodes() {
        let score = play(&engine, &episode);
        println!("{}", json!({ "score": score }));
        episode.end(score);
    }
    Ok(ExitCode::SUCCESS)
}
