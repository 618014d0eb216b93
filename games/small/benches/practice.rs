//! Practises the fast games with the default settings, and times what that makes.

use std::error::Error;
use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use playcall::understudy::Understudy;
use playcall::{Config, Questions, Use, Value};
use playcall_core::request::Reading;
use playcall_core::understudy::{Guesser, Situation};
use playcall_practice::practice::Progress;
use playcall_practice::{Compare, Game, Practice, Stop};

type Done<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Done {
    for (name, seconds) in [("snake", 90), ("cards", 20)] {
        let game = Game {
            program: env!("CARGO_BIN_EXE_small-games").into(),
            arguments: vec![name.into()],
            config_file: None,
            folder: None,
        };
        let practice = Practice { time: Duration::from_secs(seconds), ..Practice::default() };
        let mut rate = 0.0;
        let outcome = practice.run(&game, &Stop::default(), &mut |progress| {
            if let Progress::Round(round) = progress {
                rate = round.decisions as f64 / round.seconds;
            }
        })?;
        let [low, high] = outcome.interval.ok_or("nothing was measured")?;
        println!(
            "{name}, {seconds} s: {:.3} against the script's {:.3}, a gain of {low:.3} to {high:.3} on \
             {} seeds; {:.0}% of picks differ",
            outcome.understudy,
            outcome.script,
            outcome.seeds,
            outcome.differs * 100.0
        );
        println!(
            "  {} decisions at {rate:.0} a second; {} KB, which answers in {:.1?}",
            outcome.decisions,
            outcome.file.len().div_ceil(1000),
            median_answer(&game, &outcome.file)?
        );
    }
    Ok(())
}

/// Features included, on the requests of a few games that the file plays.
fn median_answer(game: &Game, file: &[u8]) -> Done<Duration> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("practised.understudy");
    std::fs::write(&path, file)?;
    let compare = Compare {
        providers: vec![path.display().to_string()],
        seeds: 0..20,
        jobs: NonZeroUsize::MIN,
        timeout: Duration::from_secs(60),
        keep: Some(folder.path().to_owned()),
    };
    compare.run(game, &Stop::default(), &mut |_, _| {})?;

    let (understudy, mut times) = (Understudy::from_bytes(file)?, Vec::new());
    for seed in compare.seeds {
        let history = folder.path().join(format!("1-{seed}/history.jsonl"));
        for record in Config::shipped().history_at(history).read_history(usize::MAX)? {
            let request = record.request.unwrap_or_default();
            let reading = Reading { state: request["state"].clone(), facts: Value::Null };
            for (id, question) in Questions::from_value(&request["questions"]).iter() {
                let situation = Situation {
                    kind: &record.kind,
                    used_for: Use::Decide,
                    agent: None,
                    frame: None,
                    id,
                    question,
                    reading: &reading,
                    script: 0,
                };
                let started = Instant::now();
                black_box(understudy.advise(&situation))?;
                times.push(started.elapsed());
            }
        }
    }
    times.sort_unstable();
    Ok(*times.get(times.len() / 2).ok_or("the game asked nothing")?)
}
