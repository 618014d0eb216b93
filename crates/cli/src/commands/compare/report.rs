//! What the runs add up to.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use super::run::Run;
use crate::show::plain;

#[derive(Serialize)]
pub struct Report {
    pub providers: Vec<Provider>,
    differences: Vec<Difference>,
}

#[derive(Serialize)]
pub struct Provider {
    pub provider: String,
    pub finished: usize,
    failed: Vec<Failed>,
    mean: Option<f64>,
    /// The means of the other numbers in the game's last line.
    figures: BTreeMap<String, f64>,
    answered: BTreeMap<String, u64>,
    usd: f64,
    usd_per_hour: Option<f64>,
    /// Whether an hour is of the `seconds` that the game printed, or else of the clock.
    in_game_time: bool,
}

#[derive(Serialize)]
struct Failed {
    seed: u64,
    cause: String,
}

#[derive(Serialize)]
struct Difference {
    provider: String,
    against: String,
    /// The seeds that both finished.
    pairs: usize,
    mean: Option<f64>,
    /// Student's t at 95%. It takes two pairs.
    interval: Option<[f64; 2]>,
    /// Why the scores say nothing of the models, if they do not.
    void: Option<String>,
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    Some(values.mean()).filter(|mean| mean.is_finite())
}

impl Report {
    pub fn of(names: &[String], runs: &[Vec<Run>]) -> Self {
        let columns = || names.iter().zip(runs);
        let against_first = |other| columns().next().map(|first| Difference::of(other, first));
        Self {
            providers: columns().map(Provider::of).collect(),
            differences: columns().skip(1).filter_map(against_first).collect(),
        }
    }
}

impl Provider {
    fn of((name, runs): (&String, &Vec<Run>)) -> Self {
        let finished = || runs.iter().filter(|run| run.outcome.is_ok());
        let names = runs
            .iter()
            .flat_map(|run| &run.outcome)
            .flat_map(BTreeMap::keys)
            .collect::<std::collections::BTreeSet<_>>();
        let figure = |name: &String| {
            Some((name.clone(), mean(runs.iter().filter_map(|run| run.figure(name)))?))
        };
        let mut figures: BTreeMap<_, _> = names.into_iter().filter_map(figure).collect();
        let mut answered = BTreeMap::new();
        runs.iter()
            .flat_map(|run| &run.answered)
            .for_each(|(who, count)| *answered.entry(who.clone()).or_default() += count);
        let game_time: Option<f64> = finished().map(|run| run.figure("seconds")).sum();
        let seconds =
            game_time.unwrap_or_else(|| finished().map(|run| run.took.as_secs_f64()).sum());
        Self {
            provider: name.clone(),
            finished: finished().count(),
            failed: runs
                .iter()
                .filter_map(|run| {
                    Some(Failed { seed: run.seed, cause: run.outcome.clone().err()? })
                })
                .collect(),
            mean: figures.remove("score"),
            usd: runs.iter().map(|run| run.usd).sum(),
            usd_per_hour: (seconds > 0.0)
                .then(|| finished().map(|run| run.usd).sum::<f64>() * 3600.0 / seconds),
            in_game_time: game_time.is_some(),
            figures,
            answered,
        }
    }
}

impl Difference {
    fn of((name, runs): (&String, &Vec<Run>), (against, baseline): (&String, &Vec<Run>)) -> Self {
        let gaps: Vec<f64> = runs
            .iter()
            .zip(baseline)
            .filter_map(|(run, base)| Some(run.score()? - base.score()?))
            .collect();
        let (pairs, mean) = (gaps.len() as f64, mean(gaps.iter().copied()));
        let reach = StudentsT::new(0.0, 1.0, pairs - 1.0)
            .ok()
            .map(|t| t.inverse_cdf(0.975) * gaps.iter().std_dev() / pairs.sqrt());
        let interval = mean.zip(reach).map(|(mean, reach)| [mean - reach, mean + reach]);
        let absence = |(name, runs): (&String, &Vec<Run>)| {
            let causes: Option<Vec<_>> = runs
                .iter()
                .filter(|run| run.outcome.is_ok())
                .map(|run| run.absence.as_ref())
                .collect();
            causes?
                .first()
                .filter(|_| name != "none")
                .map(|cause| format!("{name} answered nothing: {cause}"))
        };
        let void = [(name, runs), (against, baseline)].into_iter().find_map(absence);
        Self {
            provider: name.clone(),
            against: against.clone(),
            pairs: gaps.len(),
            mean,
            interval,
            void,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let providers = self.providers.iter().map(ToString::to_string);
        f.write_str(
            &Vec::from_iter(providers.chain(self.differences.iter().map(ToString::to_string)))
                .join("\n"),
        )
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score =
            self.mean.map_or("no score".to_owned(), |mean| format!("mean score {}", Figure(mean)));
        writeln!(
            f,
            "{}: {score}; {} of {} runs finished",
            plain(&self.provider),
            self.finished,
            self.finished + self.failed.len()
        )?;
        let total = self.answered.values().sum::<u64>();
        let shares = self
            .answered
            .iter()
            .map(|(who, count)| format!("{who} {:.0}%", *count as f64 * 100.0 / total as f64));
        match total {
            0 => writeln!(f, "  the game recorded no decisions")?,
            _ => writeln!(f, "  {total} decisions: {}", Vec::from_iter(shares).join(", "))?,
        }
        if let Some(rate) = self.usd_per_hour {
            writeln!(
                f,
                "  ${rate:.4} an hour of {}; ${:.4} in all",
                if self.in_game_time { "play" } else { "running" },
                self.usd
            )?;
        }
        if !self.figures.is_empty() {
            let figures = self
                .figures
                .iter()
                .map(|(name, mean)| format!("{} {}", plain(name), Figure(*mean)));
            writeln!(f, "  other means: {}", Vec::from_iter(figures).join(", "))?;
        }
        self.failed.iter().try_for_each(|Failed { seed, cause }| {
            writeln!(
                f,
                "  seed {seed} failed: {}",
                Vec::from_iter(cause.lines().map(plain)).join("\n    ")
            )
        })
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (provider, against, pairs) = (plain(&self.provider), plain(&self.against), self.pairs);
        if let Some(cause) = &self.void {
            return write!(f, "{provider} against {against}: no verdict, since {}", plain(cause));
        }
        let Some((mean, [low, high])) = self.mean.zip(self.interval) else {
            return write!(
                f,
                "{provider} against {against}: too few paired seeds ({pairs}) to tell"
            );
        };
        let verdict = if low > 0.0 {
            format!("{provider} wins")
        } else if high < 0.0 {
            format!("{against} wins")
        } else {
            "a tie".to_owned()
        };
        write!(
            f,
            "{provider} against {against}: {:+}, 95% interval {:+} to {:+} over {pairs} paired \
             seeds: {verdict}",
            Figure(mean),
            Figure(low),
            Figure(high)
        )
    }
}

/// Two decimals, unless that would hide the number.
struct Figure(f64);

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if f.sign_plus() && self.0.is_sign_positive() { "+" } else { "" };
        match self.0 == 0.0 || (0.01..1e12).contains(&self.0.abs()) {
            true => write!(f, "{sign}{:.2}", self.0),
            false => write!(f, "{sign}{:.2e}", self.0),
        }
    }
}
