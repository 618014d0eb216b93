//! Sets rows aside for testing. Rows of one run resemble each other, so shuffling would flatter.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::topic::Example;

/// What a question was tested on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HeldOut {
    /// How many rows.
    pub rows: usize,
    /// How many whole runs they are. With 0, the runs were too few, and they are the last rows.
    pub runs: usize,
}

impl fmt::Display for HeldOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.runs {
            0 => write!(
                f,
                "the last {} rows, since there are too few runs to hold any out",
                self.rows
            ),
            1 => write!(f, "{} rows of a held-out run", self.rows),
            runs => write!(f, "{} rows of {runs} held-out runs", self.rows),
        }
    }
}

/// Examples by their place.
pub(super) struct Split {
    pub(super) learn: Vec<usize>,
    pub(super) test: Vec<usize>,
    pub(super) held_out: HeldOut,
}

/// Holds out about one in so many of `places`.
pub(super) fn split(examples: &[Example], places: &[usize], one_in: usize, seed: u64) -> Split {
    let mut sizes = BTreeMap::new();
    for run in places.iter().filter_map(|at| examples[*at].run) {
        *sizes.entry((xxh3_64_with_seed(&run.to_le_bytes(), seed), run)).or_insert(0) += 1;
    }
    let (mut runs, mut rows) = (BTreeSet::new(), 0);
    for ((_, run), size) in sizes {
        if rows * one_in < places.len() && (rows + size) * 2 <= places.len() {
            runs.insert(run);
            rows += size;
        }
    }
    if rows * one_in * 2 < places.len() {
        let (learn, test) = places.split_at(places.len() * (one_in - 1) / one_in);
        return Split {
            learn: learn.to_vec(),
            test: test.to_vec(),
            held_out: HeldOut { rows: test.len(), runs: 0 },
        };
    }
    let (test, learn) =
        places.iter().partition(|at| examples[**at].run.is_some_and(|run| runs.contains(&run)));
    Split { learn, test, held_out: HeldOut { rows, runs: runs.len() } }
}
