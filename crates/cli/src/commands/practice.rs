use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use playcall::json;
use playcall_practice::Practice;
use playcall_practice::practice::Only;

use crate::failure::Failure;
use crate::running::{GameCommand, jobs, stop_on_ctrl_c};
use crate::show::Output;
use crate::show::practice::{Curve, outcome};
use crate::understudy_file::{self, Destination};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, such as diver.understudy
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How long to take in all, measuring included
    #[arg(long, value_name = "N", default_value = "10", value_parser = within(0.001..=1e6))]
    minutes: f64,
    /// Stop learning after this many episodes. The same seed then gives the same file
    #[arg(long, value_name = "N")]
    episodes: Option<u64>,
    /// How many episodes to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = jobs())]
    jobs: Option<NonZeroUsize>,
    /// The seed from which the episodes' seeds are made
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Go on from this understudy, and not from the script
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Practise only this kind, this question, or agent:PREFIX. It may be repeated
    #[arg(long, value_name = "NAME", value_hint = clap::ValueHint::Other)]
    only: Vec<Only>,
    /// Make the score as low as it can be, as enemies would the player's
    #[arg(long, alias = "minimize")]
    minimise: bool,
    /// Have this understudy play what is not practised, in the script's place
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// The most of its picks that may differ from the script's, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = within(0.0..=1.0))]
    stay_close: Option<f64>,
    /// Set the file's skill so that it averages this score
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, value_parser = within(-1e30..=1e30))]
    target: Option<f64>,
    /// How long an episode may take before it counts as hung [default: by how long others took]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    timeout_seconds: Option<u32>,
    /// Play the episodes on the Ray cluster at this address
    #[arg(long, value_name = "ADDRESS", value_hint = clap::ValueHint::Other)]
    ray: Option<String>,
    #[command(flatten)]
    game: GameCommand,
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {:?} to {:?}", range.start(), range.end()))
    }
}

pub fn run(args: &Args, config_file: Option<PathBuf>, output: &mut Output) -> Result<(), Failure> {
    let practice = Practice {
        time: Duration::from_secs_f64(args.minutes * 60.0),
        episodes: args.episodes,
        jobs: args.jobs,
        seed: args.seed,
        from: args.from.as_deref().map(understudy_file::read).transpose()?,
        only: args.only.clone(),
        minimise: args.minimise,
        against: args.against.as_deref().map(understudy_file::read).transpose()?,
        stay_close: args.stay_close,
        target: args.target,
        timeout: args.timeout_seconds.map(|seconds| Duration::from_secs(seconds.into())),
        ray: args.ray.clone(),
    };
    if args.episodes == Some(0) && args.from.is_none() && args.out.exists() {
        return Err(Failure::BadInput(format!(
            "`--episodes 0` learns nothing, and would replace {} with the script; give `--from`",
            args.out.display()
        )));
    }
    let destination = Destination::check(&args.out)?;
    let (game, stop) = (args.game.with_config(config_file)?, stop_on_ctrl_c()?);
    let mut curve = Curve::new();
    let result = practice.run(&game, &stop, &mut |progress| curve.show(&progress, output));
    let drawn = curve.finish();
    let result = result?;
    destination.write(&result.file)?;
    let mut line = json!(result);
    line["bytes"] = result.file.len().into();
    output.print(&line, || drawn + &outcome(&result, &practice, &args.out))
}
