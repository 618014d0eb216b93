//! Every outcome of every example as a row of bins.

use std::ops::Range;

use super::lessons::Example;
use crate::features::{Columns, Layout, Subject};
use crate::growing::bins::{Bins, Edges};
use crate::growing::columns::{self, Breadth};

const BREADTH: Breadth = Breadth { read: 1024, comparisons: 128, pairs: 256, sums: 0 };
const MOST_BINS: usize = 200;
/// The most outcomes that are looked at to choose columns and their bins.
const SAMPLE_ROWS: usize = 20_000;

pub(super) struct Rows {
    pub(super) bins: Bins,
    /// Each example's.
    pub(super) examples: Vec<Range<usize>>,
}

impl Example {
    pub(super) fn subject(&self) -> Subject<'_> {
        Subject::new(&self.reading, &self.question)
    }
}

pub(super) fn choose_columns(examples: &[Example]) -> Columns {
    columns::choose(sample(examples).map(Example::subject), &BREADTH)
}

impl Rows {
    pub(super) fn new(examples: &[Example], layout: &Layout) -> Self {
        let tables = Vec::from_iter(sample(examples).map(|each| layout.table(&each.subject())));
        let sampled = Vec::from_iter(tables.iter().flat_map(|table| table.rows()));
        let bins = Bins::new(Edges::of(&sampled, MOST_BINS).into());
        let mut rows = Self { bins, examples: Vec::new() };
        drop(tables);
        for example in examples {
            let start = rows.bins.row_count();
            layout.table(&example.subject()).rows().for_each(|row| rows.bins.push(row));
            rows.examples.push(start..rows.bins.row_count());
        }
        rows
    }
}

/// Every correction, and an even spread of the rest.
fn sample(examples: &[Example]) -> impl Iterator<Item = &Example> {
    let every = examples
        .iter()
        .map(|example| example.target.len())
        .sum::<usize>()
        .div_ceil(SAMPLE_ROWS)
        .max(1);
    let mut corrections = 0..SAMPLE_ROWS / 10;
    let is_in = move |(at, example): &(usize, &Example)| {
        at % every == 0 || example.weight > 1.0 && corrections.next().is_some()
    };
    examples.iter().enumerate().filter(is_in).map(|(_, example)| example)
}
