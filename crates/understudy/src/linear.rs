//! A weighted sum of an option's features, each perhaps times one of the state's.
//!
//! Choosing among goals is mostly trading one number against another, which trees can only
//! approach in steps.

use serde::{Deserialize, Serialize};

use crate::features::MISSING;

/// Far enough from infinity that scores stay numbers, whatever a state holds.
const LARGEST_TERM: f64 = 1e6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Linear(pub(crate) Vec<(Term, f32)>);

/// A column of the option's, and perhaps one of the state's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Term {
    pub(crate) column: u16,
    pub(crate) times: Option<u16>,
}

impl Term {
    pub(crate) fn columns(self) -> impl Iterator<Item = u16> {
        std::iter::once(self.column).chain(self.times)
    }

    /// A feature that is missing counts as 0.
    pub(crate) fn value(self, row: &[f32]) -> f64 {
        let value = |column: u16| match row[usize::from(column)] {
            MISSING => 0.0,
            value => f64::from(value),
        };
        self.columns().map(value).product()
    }
}

impl Linear {
    pub(crate) fn is_sound(&self, width: usize) -> bool {
        let fits = |term: &Term| term.columns().all(|column| usize::from(column) < width);
        self.0.iter().all(|(term, weight)| fits(term) && weight.is_finite())
    }

    /// What each term adds to a row's score.
    pub(crate) fn parts(&self, row: &[f32]) -> impl Iterator<Item = (Term, f64)> {
        self.0.iter().map(|(term, weight)| {
            (*term, (term.value(row) * f64::from(*weight)).clamp(-LARGEST_TERM, LARGEST_TERM))
        })
    }

    pub(crate) fn score(&self, row: &[f32]) -> f32 {
        self.parts(row).map(|(_, part)| part).sum::<f64>() as f32
    }
}
