use std::time::Duration;

use jiff::SignedDuration;
use playcall::{Config, Spending};

use crate::failure::Failure;
use crate::show::{self, Output, plain};

pub fn run(config: &Config, output: &mut Output) -> Result<(), Failure> {
    let guards = config.read_spending()?;
    let width = guards.iter().map(|spending| spending.guard.chars().count()).max().unwrap_or(0);
    guards.iter().try_for_each(|spending| output.print(spending, || line(spending, width)))
}

fn line(
    Spending { guard, unit, spent, limit, left, clears_in_ms, .. }: &Spending,
    width: usize,
) -> String {
    let (guard, used) = (plain(guard), unit.show(*spent));
    let Some((limit, left)) = limit.zip(*left) else { return format!("{guard:<width$}  {used}") };
    let bar = show::bar(if limit > 0.0 { spent / limit } else { 1.0 });
    let clears = match SignedDuration::try_from(Duration::from_secs(clears_in_ms.div_ceil(1000))) {
        Ok(wait) if !wait.is_zero() => format!("; clears in {wait:#}"),
        _ => String::new(),
    };
    format!(
        "{guard:<width$}  {bar}  {used} of {}, {} left{clears}",
        unit.show(limit),
        unit.show(left)
    )
}
