//! Trains an understudy on 3,000 rows of each task, and marks it on rows from other runs.
//!
//! Usage: `understudy [KELP_BAY_HISTORY [FOLDER]]`. The folder gets the features, for
//! `against_lightgbm.py`, which runs this.

mod errands;
mod guard;
mod snake;

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use playcall::understudy::{Lessons, Understudy};
use playcall::{Config, Engine, Questions, Untyped, Value, json};
use playcall_core::answer::{likeliest, probabilities};
use playcall_core::request::Reading;
use playcall_core::understudy::Guesser;
use playcall_understudy::{Scorecard, expected, peer_table};

const TRAINING_ROWS: usize = 3000;
const TEST_ROWS: usize = 1500;

type Done<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Done {
    let args: Vec<String> = env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let folder = args.get(1).map(Path::new);
    measure("guard", guard::rows(), folder)?;
    let started = Instant::now();
    let (understudy, _) =
        lessons(&Vec::from_iter(guard::rows().take(10 * TRAINING_ROWS)))?.train(0, |_| {})?;
    println!(
        "{}",
        json!({
            "task": "guard",
            "rows": 10 * TRAINING_ROWS,
            "seconds": started.elapsed().as_secs_f64(),
            "bytes": understudy.to_bytes().len(),
        })
    );
    measure("errands", errands::rows(), folder)?;
    let engine = measure("snake", snake::rows(), folder)?;
    println!("{}", snake::scores(&engine));
    if let Some(history) = args.first() {
        let records = Config::shipped().history_at(history).read_history(usize::MAX)?;
        let teaches = |row: &Value| lessons([row]).is_ok_and(|lessons| lessons.rows() == 1);
        measure("kelp-bay", records.iter().map(|record| json!(record)).filter(teaches), folder)?;
    }
    Ok(())
}

fn lessons<'a>(rows: impl IntoIterator<Item = &'a Value>) -> Done<Lessons> {
    let mut lessons = Config::shipped().lessons();
    rows.into_iter().try_for_each(|row| lessons.add(row))?;
    Ok(lessons)
}

fn measure(
    task: &str,
    mut rows: impl Iterator<Item = Value>,
    folder: Option<&Path>,
) -> Done<Engine> {
    let train: Vec<Value> = rows.by_ref().take(TRAINING_ROWS).collect();
    let last_run = train.last().map(|row| row["run"].clone());
    let test: Vec<Value> =
        rows.filter(|row| Some(&row["run"]) != last_run.as_ref()).take(TEST_ROWS).collect();

    let started = Instant::now();
    let taught = lessons(&train)?;
    let (understudy, report) = taught.train(0, |_| {})?;
    let seconds = started.elapsed().as_secs_f64();
    if let Some(folder) = folder {
        fs::write(
            folder.join(format!("{task}.json")),
            peer_table(&taught, &lessons(&test)?).to_string(),
        )?;
    }
    let engine = Engine::builder(Config::shipped()).provider(task, understudy.clone()).build()?;
    for question in &report.questions {
        let (agreement, answer_us, ask_us) = mark(&understudy, &engine, &question.id, &test)?;
        println!(
            "{}",
            json!({
                "task": task,
                "question": question.id,
                "rows": question.rows,
                "agreement": agreement,
                "baseline": question.baseline,
                "sure_share": question.sure_share, "answer_us": answer_us, "ask_us": ask_us,
            })
        );
    }
    println!(
        "{}",
        json!({
            "task": task,
            "rows": train.len(),
            "seconds": seconds,
            "bytes": understudy.to_bytes().len(),
        })
    );
    Ok(engine)
}

/// One question's agreement, and the median microseconds of its features and trees and of a whole
/// `ask`.
fn mark(
    understudy: &Understudy,
    engine: &Engine,
    id: &str,
    rows: &[Value],
) -> Done<(f64, f64, f64)> {
    let (mut agreed, mut answering, mut asking) = (0.0, Vec::new(), Vec::new());
    for row in rows {
        let request = row.get("request").unwrap_or(row);
        let (all, state) = (Questions::from_value(&request["questions"]), &request["state"]);
        let Some(question) = all.get(id) else { continue };
        let right = match probabilities(question, &row["answers"][id]) {
            Some(right) => right,
            None => expected(&all, &json!({id: row["expect"][id]}))?.remove(0).1,
        };
        let alone = Questions::new().with(id, question.clone());
        let reading = Reading { state: state.clone(), facts: row["facts"].clone() };
        let started = Instant::now();
        std::hint::black_box(understudy.guess(&alone, &reading));
        answering.push(started.elapsed());
        let started = Instant::now();
        let ticket = engine.ask(Untyped::new(state, &alone));
        asking.push(started.elapsed());

        let mut given: Vec<f64> = ticket.wait().p.of(id).map(|(_, p)| p).collect();
        if let [yes] = given[..] {
            given.push(1.0 - yes);
        }
        agreed += f64::from(!given.is_empty() && Scorecard::agrees(likeliest(&given), &right));
    }
    let median = |mut times: Vec<Duration>| {
        times.sort_unstable();
        times.get(times.len() / 2).map_or(0.0, |time| time.as_secs_f64() * 1e6)
    };
    Ok((agreed / asking.len() as f64, median(answering), median(asking)))
}
