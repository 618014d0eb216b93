//! Money, counted in whole billionths of a dollar.

use std::fmt;
use std::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

/// An amount of US dollars. It is an integer, so sums never drift, and it saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Usd(u64);

impl Usd {
    /// No money.
    pub const ZERO: Self = Self(0);

    const NANOS_PER_DOLLAR: u64 = 1_000_000_000;

    /// An amount in billionths of a dollar.
    pub const fn from_nanos(nanos: u64) -> Self {
        Self(nanos)
    }

    /// An amount in dollars, to the nearest billionth. `None` if it is negative or not a number.
    pub fn from_dollars(dollars: f64) -> Option<Self> {
        (dollars >= 0.0).then(|| Self((dollars * Self::NANOS_PER_DOLLAR as f64).round() as u64))
    }

    /// The amount in billionths of a dollar.
    pub const fn nanos(self) -> u64 {
        self.0
    }

    /// The amount in dollars, for showing.
    pub fn dollars(self) -> f64 {
        self.0 as f64 / Self::NANOS_PER_DOLLAR as f64
    }
}

impl Add for Usd {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Usd {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// Cents, and as many more digits as the amount needs: `$0.25`, `$0.000021`.
impl fmt::Display for Usd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fraction = format!("{:09}", self.0 % Self::NANOS_PER_DOLLAR);
        let dollars = self.0 / Self::NANOS_PER_DOLLAR;
        f.pad(&format!("${dollars}.{:0<2}", fraction.trim_end_matches('0')))
    }
}
