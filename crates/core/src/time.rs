//! The time as the engine is told it, and durations as results and messages give them.

use std::time::Duration;

/// The time, on two clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Time {
    /// Since the engine started. It never goes back.
    pub running: Duration,
    /// Since 1970 UTC. It may jump either way.
    pub utc: Duration,
}

pub(crate) fn nanos(time: Duration) -> u64 {
    u64::try_from(time.as_nanos()).unwrap_or(u64::MAX)
}

pub(crate) fn millis(time: Duration) -> u64 {
    u64::try_from(time.as_millis()).unwrap_or(u64::MAX)
}

/// A wait as people say it, rounded up: `40 s`, `12 min`, `3 h 5 min`, `2 days`.
pub fn spoken(wait: Duration) -> String {
    let seconds = millis(wait).div_ceil(1000);
    match seconds.div_ceil(60) {
        0..=2 => format!("{seconds} s"),
        minutes @ 3..60 => format!("{minutes} min"),
        minutes @ 60..2880 => format!("{} h {} min", minutes / 60, minutes % 60),
        minutes => format!("{} days", minutes.div_ceil(24 * 60)),
    }
}
