//! A frame loop with two sides. Sheep graze as far out as they dare, and a wolf prowls. The score is
//! the grass that the sheep eat.

use std::time::Duration;

use playcall::{Agent, Engine, Episode, Picks, Question, Questions, Untyped, json};
use rand::RngExt;

const SHEEP: usize = 4;
const FRAMES: u64 = 6;
const RINGS: [&str; 4] = ["In the pen", "Near it", "In the field", "By the wood"];

pub fn play(engine: &Engine, episode: &Episode) -> f64 {
    let mut dice = crate::dice(episode);
    let grazing = Questions::new().with("ring", Question::score("How far out?", RINGS));
    let prowling = Questions::new().with("prowl", Question::yes_no("Come out of the wood?"));
    let mut flock =
        Vec::from_iter((0..SHEEP).map(|number| format!("sheep {number}")).map(|name| {
            let agent: Agent = engine.agent(&name);
            (name, agent)
        }));
    let (mut wolf, mut score) = (engine.agent("wolf"), 0.0);
    engine.tick(0, Duration::ZERO);
    for frame in 1..=FRAMES {
        let speeds = [(); SHEEP].map(|()| dice.random_range(0..RINGS.len() as u8));
        for ((_, sheep), speed) in flock.iter_mut().zip(speeds) {
            let floor = Picks::new().with("ring", 0.6);
            sheep.ask(Untyped::new(&json!({ "speed": speed }), &grazing).or(floor));
        }
        let floor = Picks::new().with("prowl", frame % 2 == 0);
        wolf.ask(Untyped::new(&json!({ "frame": frame }), &prowling).or(floor));

        engine.tick(frame, Duration::from_millis(100 * frame));
        let prowls = wolf.wait().is_some_and(|decided| decided.picks.yes("prowl") == Some(true));
        for ((name, sheep), speed) in flock.iter_mut().zip(speeds) {
            let ring = sheep.wait().and_then(|decided| decided.picks.score("ring")).unwrap_or(0.0);
            // One that is further out than it can run back from loses the day to the wolf.
            let grass = if prowls && ring > f64::from(speed) { -3.0 } else { ring };
            episode.reward_agent(name, grass);
            score += grass;
        }
    }
    score
}
