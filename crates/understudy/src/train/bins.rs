//! Every outcome of every example as a sparse row of bins, which is what trees are grown on.

use std::collections::HashSet;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::columns::sample;
use super::lessons::Example;
use crate::features::{Layout, MISSING, outcomes};

const MOST_BINS: usize = 200;

/// A column's share of the bins. A value is in the last bin whose edge it is above, or in none if
/// missing.
pub(super) struct Binned {
    pub(super) column: u16,
    pub(super) bins: Range<u32>,
    pub(super) is_never_missing: bool,
}

pub(super) struct Bins {
    pub(super) columns: Vec<Binned>,
    pub(super) edges: Vec<f32>,
    /// Each row's bins, in rising order.
    rows: Vec<Box<[u32]>>,
    /// Each example's rows.
    pub(super) examples: Vec<Range<usize>>,
}

impl Bins {
    pub(super) fn new(examples: &[Example], layout: &Layout) -> Self {
        let table = |example: &Example| layout.table(&example.state, &outcomes(&example.question));
        let tables: Vec<_> = sample(examples).map(table).collect();
        let mut bins =
            Self { columns: Vec::new(), edges: Vec::new(), rows: Vec::new(), examples: Vec::new() };
        let mut distinct = HashSet::new();
        for column in 0..layout.width() {
            let values: Vec<f32> =
                tables.iter().flat_map(|table| table.rows()).map(|row| row[column]).collect();
            let contents =
                xxh3_64(&Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes())));
            if values.iter().any(|value| *value != values[0]) && distinct.insert(contents) {
                let (start, is_never_missing) =
                    (bins.edges.len() as u32, !values.contains(&MISSING));
                bins.edges.extend(edges(values));
                bins.columns.push(Binned {
                    column: column as u16,
                    bins: start..bins.edges.len() as u32,
                    is_never_missing,
                });
            }
        }
        drop(tables);
        for example in examples {
            let start = bins.rows.len();
            for row in table(example).rows() {
                bins.rows.push(
                    bins.columns.iter().filter_map(|column| bins.bin_of(column, row)).collect(),
                );
            }
            bins.examples.push(start..bins.rows.len());
        }
        bins
    }

    fn bin_of(&self, Binned { column, bins, .. }: &Binned, row: &[f32]) -> Option<u32> {
        let edges = &self.edges[bins.start as usize..bins.end as usize];
        let passed = edges.partition_point(|edge| row[usize::from(*column)] > *edge);
        Some(bins.start + (passed as u32).checked_sub(1)?)
    }

    pub(super) fn row(&self, row: usize) -> &[u32] {
        &self.rows[row]
    }

    pub(super) fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Whether a row is in one of these bins, which are the top ones of a column.
    pub(super) fn is_in(&self, row: usize, bins: &Range<u32>) -> bool {
        let row = self.row(row);
        row.get(row.partition_point(|bin| *bin < bins.start)).is_some_and(|bin| *bin < bins.end)
    }
}

/// Halfway between neighbours: all of them if they are few, or else at even shares and around zero.
fn edges(mut values: Vec<f32>) -> Vec<f32> {
    values.retain(|value| *value != MISSING);
    values.sort_unstable_by(f32::total_cmp);
    let steps: Vec<usize> = (1..values.len()).filter(|at| values[at - 1] < values[*at]).collect();
    let (least_rows, mut last) =
        (if steps.len() < MOST_BINS { 1 } else { values.len() / MOST_BINS }, 0);
    let mut edges = vec![MISSING];
    for at in steps {
        let (low, high) = (values[at - 1], values[at]);
        if at - last >= least_rows || (low..=high).contains(&0.0) {
            edges.push(Some(low.midpoint(high)).filter(|edge| *edge < high).unwrap_or(low));
            last = at;
        }
    }
    edges
}
