use std::num::NonZeroUsize;

use jiff::Timestamp;
use playcall::{Config, Record, Shares};

use crate::failure::Failure;
use crate::show::{self, Output, plain};

#[derive(clap::Args)]
pub struct Args {
    /// How many decisions to show
    #[arg(long, short = 'n', value_name = "N", default_value = "200")]
    last: NonZeroUsize,
}

pub fn run(args: &Args, config: &Config, output: &mut Output) -> Result<(), Failure> {
    let records = config.read_history(args.last.get())?;
    if records.is_empty() {
        return output.for_people(&match config.history_path() {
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
    plain(&format!("{at}  {who:<17} {:>6} ms  {cost:<9}  {agent}{}", decided.ms, decided.picks))
}

fn share_bars(shares: &Shares) -> String {
    let total = shares.total();
    let rows = shares.counts.iter().map(|(outcome, n)| (outcome.clone(), *n as f64 / total as f64));
    let heading =
        format!("{}: share of the model's picks, {total} in all", plain(&shares.question));
    format!("\n{heading}\n{}", show::bars(rows.collect()))
}
