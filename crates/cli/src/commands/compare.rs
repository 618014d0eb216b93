//! Does the model beat the script? Runs a game over the same seeds with each provider.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use playcall::{Config, Engine, json};
use playcall_practice::Compare;

use crate::failure::Failure;
use crate::running::{GameCommand, jobs, stop_on_ctrl_c};
use crate::show::{self, Output, plain};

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
    /// How many runs to play at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = jobs())]
    jobs: NonZeroUsize,
    #[command(flatten)]
    game: GameCommand,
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
    let first_seed = u64::from(args.first_seed);
    let compare = Compare {
        providers: args.providers.clone(),
        seeds: first_seed..first_seed + args.seeds,
        jobs: args.jobs,
        timeout: Duration::from_secs(args.timeout_seconds.into()),
        keep: args.keep.clone(),
    };
    let (game, stop) = (args.game.with_config(config_file)?, stop_on_ctrl_c()?);
    let (progress, mut printed) =
        (show::progress(args.seeds * args.providers.len() as u64), Ok(()));
    let report = compare.run(&game, &stop, &mut |provider, run| {
        let (seed, failure) = (run.seed, run.outcome.as_ref().err());
        let line =
            json!({"provider": provider, "seed": seed, "score": run.score(), "failure": failure});
        if let failed @ Err(_) = progress.suspend(|| output.for_programs(&line)) {
            printed = failed;
            stop.request();
        }
        progress.set_message(plain(&format!("{provider}, seed {seed}")));
        progress.inc(1);
    });
    drop(progress);
    printed?;
    let report = report?;
    output.print(&report, || show::comparison(&report))?;
    match report.providers.iter().find(|provider| provider.finished == 0) {
        Some(provider) => {
            Err(Failure::Other(format!("no run with {:?} gave a score", provider.provider)))
        }
        None => Ok(()),
    }
}
