use std::path::PathBuf;
use std::time::Instant;

use playcall::understudy::{Lessons, QuestionReport, Report};
use playcall::{Config, input, json};

use crate::failure::Failure;
use crate::input::Input;
use crate::show::{self, Output, percent, plain};
use crate::understudy_file::Destination;

const PROGRESS_STEPS: u64 = 100;

#[derive(clap::Args)]
pub struct Args {
    /// The files to learn from, or - for standard input [default: your history]
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The file to write, such as eels.understudy
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The seed, which chooses the held-out runs and each tree's features
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args, config: &Config, output: &mut Output) -> Result<(), Failure> {
    let mut lessons = config.lessons();
    for log in &args.logs {
        read(&Input::read(Some(log))?, &mut lessons)?;
    }
    if args.logs.is_empty() {
        for record in config.read_history(usize::MAX)? {
            lessons.add(&json!(record)).map_err(Failure::other)?;
        }
    }
    let destination = Destination::check(&args.out)?;

    let (started, bar) = (Instant::now(), show::progress(PROGRESS_STEPS));
    let trained =
        lessons.train(args.seed, |done| bar.set_position((done * PROGRESS_STEPS as f64) as u64));
    drop(bar);
    let (understudy, report) = trained.map_err(|nothing| Failure::BadInput(nothing.to_string()))?;
    lessons.skipped().for_each(|(reason, rows)| tracing::info!("{rows} skipped: {reason}"));

    let (bytes, seconds) = (understudy.to_bytes(), started.elapsed().as_secs_f64());
    destination.write(&bytes)?;
    let mut line = json!(report);
    (line["bytes"], line["seconds"]) = (bytes.len().into(), seconds.into());
    output.print(&line, || {
        let (file, kilobytes) =
            (plain(&args.out.display().to_string()), bytes.len().div_ceil(1000));
        format!(
            "{}Wrote {file} ({kilobytes} KB), from {} rows in {seconds:.1} s.",
            wording(&report),
            report.rows
        )
    })
}

fn read(input: &Input, lessons: &mut Lessons) -> Result<(), Failure> {
    let (mut torn, mut is_history) = (None, false);
    let mut torn_count = 0_u64;
    for row in input::parse_each(&input.text) {
        match row {
            Ok(row) => {
                is_history |= row.value["at_ms"].is_number();
                lessons.add(&row.value).map_err(|problem| input.bad(row.locate(problem)))?;
            }
            Err(bad) => {
                torn.get_or_insert(bad);
                torn_count += 1;
            }
        }
    }
    // A game that was killed leaves a torn line in its history. In a typed file it is a mistake.
    match torn {
        Some(bad) if !is_history => return Err(input.bad(bad)),
        Some(bad) => {
            tracing::warn!("{}: {torn_count} torn, and passed over; the first is {bad}", input.name)
        }
        None => {}
    }
    Ok(())
}

fn wording(report: &Report) -> String {
    let unlearned = report.too_few_rows.iter().map(|(id, rows)| {
        format!("{}: {rows} rows not learned, since their wording has too few\n\n", plain(id))
    });
    report.questions.iter().map(question).chain(unlearned).collect()
}

fn question(report: &QuestionReport) -> String {
    let features = report
        .features
        .iter()
        .map(|feature| format!("{} {}", plain(&feature.name), percent(feature.share)));
    format!(
        "{}: {} rows; tested on {}\n  agreement    {} (the commonest answer gets {})\n  \
         calibration  off by {}\n  sure         on {}, at 95% agreement\n  features     {}\n\n",
        plain(&report.id),
        report.rows,
        report.held_out,
        percent(report.agreement),
        percent(report.baseline),
        percent(report.calibration_error),
        percent(report.sure_share),
        Vec::from_iter(features).join("\n               "),
    )
}
