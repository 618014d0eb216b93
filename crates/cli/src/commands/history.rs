use std::num::NonZeroUsize;

use jiff::Timestamp;
use playcall::history::{Filter, Search, WantedPick};
use playcall::{By, Config, Record, Shares, Why};
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use crate::failure::Failure;
use crate::show::{self, Output, plain};

#[derive(clap::Args)]
pub struct Args {
    /// How many decisions to show
    #[arg(long, short = 'n', value_name = "N", default_value = "200")]
    last: NonZeroUsize,
    /// Only this game's
    #[arg(long, value_name = "G")]
    game: Option<String>,
    /// Only this scope's
    #[arg(long, value_name = "S")]
    scope: Option<String>,
    /// Only this character's
    #[arg(long, value_name = "A")]
    agent: Option<String>,
    /// Only this kind of decision
    #[arg(long, value_name = "K")]
    kind: Option<String>,
    /// Only those decided by: ai, local, understudy, floor or forced
    #[arg(long, value_name = "B", value_parser = by_name::<By>)]
    by: Option<By>,
    /// Only those that no model answered for this reason, such as slow or budget
    #[arg(long, value_name = "W", value_parser = by_name::<Why>)]
    why: Option<Why>,
    /// Only those with this pick
    #[arg(long, value_name = "Q=OPTION")]
    pick: Option<WantedPick>,
    /// Only those with a pick that is not the script's
    #[arg(long)]
    differs: bool,
    /// Only those whose line holds this text, in any case
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    grep: Option<String>,
}

impl Args {
    fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        (filter.game, filter.scope) = (self.game.clone(), self.scope.clone());
        (filter.agent, filter.kind) = (self.agent.clone(), self.kind.clone());
        (filter.by, filter.why, filter.differs) = (self.by, self.why, self.differs);
        (filter.pick, filter.grep) = (self.pick.clone(), self.grep.clone());
        filter
    }
}

fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, Error> {
    T::deserialize(StrDeserializer::new(name))
}

pub fn run(args: &Args, config: &Config, output: &mut Output) -> Result<(), Failure> {
    let search = Search::new().filter(args.filter()).most(args.last.get());
    let page = config
        .history_log()
        .search(&search)
        .map_err(|cause| Failure::Other(format!("cannot read {cause}")))?;
    if let Some(torn) = &page.torn {
        tracing::warn!("{torn}");
    }
    let records = Vec::from_iter(page.records.into_iter().rev());
    if records.is_empty() {
        return output.for_people(&match config.history_path() {
            Some(_) if args.filter() != Filter::default() => "No decision matches.".to_owned(),
            Some(path) => format!("No decisions in {}.", plain(&path.display().to_string())),
            None => "History is switched off.".to_owned(),
        });
    }
    for record in &records {
        output.print(record, || line(record))?;
    }
    let audits: Vec<bool> =
        records.iter().filter_map(|record| record.decided.audit_agreed).collect();
    if !audits.is_empty() {
        let agreed = audits.iter().filter(|agreed| **agreed).count();
        output.for_people(&format!(
            "\nThe model agreed with the understudy in {agreed} of {} audits.",
            audits.len()
        ))?;
    }
    Shares::of(&records).iter().try_for_each(|shares| output.for_people(&share_bars(shares)))
}

fn line(record: &Record) -> String {
    let at = i64::try_from(record.at_ms).ok().and_then(|ms| Timestamp::from_millisecond(ms).ok());
    let at = at.unwrap_or_default().strftime("%Y-%m-%d %H:%M:%SZ");
    let Record { decided, cost, .. } = record;
    let path = decided.why.map_or(decided.how.to_string(), |why| why.to_string());
    let who = format!("{} {path}", decided.by);
    let agent = record.agent.as_ref().map_or(String::new(), |agent| format!("[{agent}] "));
    let script = match record.differs_from_the_floor() {
        true => format!("  (the script said {})", record.floor),
        false => String::new(),
    };
    plain(&format!(
        "{at}  {who:<17} {:>6} ms  {cost:<9}  {agent}{}{script}",
        decided.ms, decided.picks
    ))
}

fn share_bars(shares: &Shares) -> String {
    let total = shares.total();
    let rows = shares.counts.iter().map(|(outcome, n)| (outcome.clone(), *n as f64 / total as f64));
    let heading =
        format!("{}: share of the model's picks, {total} in all", plain(&shares.question));
    format!("\n{heading}\n{}", show::bars(rows.collect()))
}
