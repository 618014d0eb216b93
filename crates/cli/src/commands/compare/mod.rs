//! Does the model beat the script? Runs a game over the same seeds with each provider.

mod report;
mod run;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressBar;
use playcall::{Config, Engine, json};

use crate::failure::Failure;
use crate::runtime;
use crate::show::{self, Output, plain};
use report::Report;
use run::{Game, Run};

#[derive(clap::Args)]
pub struct Args {
    /// The providers to compare; the others are measured against the first
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    providers: Vec<String>,
    /// How many seeds each provider plays
    #[arg(
        long,
        value_name = "N",
        default_value_t = 10,
        value_parser = clap::value_parser!(u64).range(1..=100_000)
    )]
    seeds: u64,
    /// The first of those seeds
    #[arg(long, value_name = "N", default_value_t = 1)]
    first_seed: u32,
    /// How long one run may take before it counts as hung
    #[arg(
        long,
        value_name = "N",
        default_value_t = 600,
        value_parser = clap::value_parser!(u32).range(1..)
    )]
    timeout_seconds: u32,
    /// Keep each run's history and output in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// The game's command, whose last line of output is {"score": N}
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn run(
    args: &Args,
    config: &Config,
    config_file: Option<PathBuf>,
    output: &mut Output,
) -> Result<(), Failure> {
    for name in &args.providers {
        // Only the game knows which config it reads, so a name that ours lacks may still be good.
        if let Err(problem) = Engine::builder(config.clone().without_history().provider(name))
            .lazily()
            .without_threads()
            .build()
        {
            tracing::warn!("{problem}");
        }
    }
    let scratch = tempfile::tempdir().map_err(Failure::other)?;
    let folder = std::path::absolute(args.keep.as_deref().unwrap_or(scratch.path()))
        .map_err(Failure::other)?;
    let config_file = config_file.map(std::path::absolute).transpose().map_err(Failure::other)?;
    let game = Game {
        command: &args.command,
        folder,
        config_file,
        timeout: Duration::from_secs(args.timeout_seconds.into()),
    };
    let runs = runtime::block_on(async {
        tokio::select! {
            runs = run_all(args, &game, output) => runs,
            () = runtime::told_to_stop()? => Err(Failure::other("interrupted")),
        }
    })?;
    let report = Report::of(&args.providers, &runs);
    output.print(&report, || report.to_string())?;
    match report.providers.iter().find(|provider| provider.finished == 0) {
        Some(provider) => {
            Err(Failure::Other(format!("no run with {:?} gave a score", provider.provider)))
        }
        None => Ok(()),
    }
}

/// The runs by provider, and then by seed.
async fn run_all(
    args: &Args,
    game: &Game<'_>,
    output: &mut Output,
) -> Result<Vec<Vec<Run>>, Failure> {
    let progress: ProgressBar = show::progress(args.seeds * args.providers.len() as u64);
    let mut runs: Vec<Vec<Run>> = args.providers.iter().map(|_| Vec::new()).collect();
    for seed in (u64::from(args.first_seed)..).take(args.seeds as usize) {
        for (column, provider) in args.providers.iter().enumerate() {
            progress.set_message(plain(&format!("{provider}, seed {seed}")));
            let run = game.run(column, provider, seed).await?;
            let line = json!({
                "provider": provider,
                "seed": seed,
                "score": run.score(),
                "failure": run.outcome.as_ref().err(),
            });
            progress.suspend(|| output.for_programs(&line))?;
            progress.inc(1);
            runs[column].push(run);
        }
    }
    Ok(runs)
}
