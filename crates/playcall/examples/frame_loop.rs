//! A 60 Hz loop in which three guards think with the embedded model, and no frame waits for it.
//!
//! `cargo run --release --example frame_loop [SECONDS]`

use std::thread::sleep;
use std::time::{Duration, Instant};

use playcall::{Choose, Engine, json};

// The model judges the situation, which it is good at. The game knows what each one calls for.
playcall::options! {
    enum Order {
        Patrol = "All is quiet",
        Attack = "An intruder has broken in",
        Douse = "Something is burning",
    }
}

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const SIGHTS: [&str; 3] = ["a quiet, empty yard", "an intruder with a sword", "the stable on fire"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seconds: u32 = std::env::args().nth(1).map_or(Ok(12), |text| text.parse())?;
    let engine = Engine::start()?;
    let mut guards: Vec<_> = (1..=3).map(|n| engine.agent(format!("guard {n}"))).collect();
    let mut seen = [0; 3];
    let (start, mut longest, mut missed) = (Instant::now(), Duration::ZERO, 0);

    for frame in 0..seconds.saturating_mul(60) {
        let frame_start = Instant::now();
        engine.tick(frame.into(), start.elapsed());
        let mut landed = Vec::new();
        for (at, guard) in guards.iter_mut().enumerate() {
            // Each guard looks around every three seconds, a second after the one before.
            if frame % 180 == 60 * at as u32 {
                seen[at] = (at + frame as usize / 180) % SIGHTS.len();
                let state = json!({ "the guard sees": SIGHTS[seen[at]] });
                guard.ask(Choose::new(&state, "What is going on?", Order::Patrol));
            }
            landed.extend(guard.poll().map(|decided| (at, decided)));
        }
        longest = longest.max(frame_start.elapsed());

        for (at, decided) in landed {
            let (order, by) = (decided.answer, decided.by);
            let detail = decided.message.unwrap_or_else(|| format!("{} ms", decided.ms));
            println!("frame {frame:>4}: {} -> {order:?} (by {by}, {detail})", SIGHTS[seen[at]]);
        }
        match (FRAME * (frame + 1)).checked_sub(start.elapsed()) {
            Some(spare) => sleep(spare),
            None => missed += 1,
        }
    }

    let rate = f64::from(seconds) * 60.0 / start.elapsed().as_secs_f64();
    println!(
        "{rate:.1} frames a second, {missed} late; Playcall took {longest:.0?} of a frame at most"
    );
    println!("{}", json!(engine.totals()));
    Ok(())
}
