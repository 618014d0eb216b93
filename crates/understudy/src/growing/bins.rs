//! Rows of features as sparse rows of bins, which is what trees are grown on.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::features::MISSING;

/// A column's share of the bins. A value is in the last bin whose edge it is above, or in none if
/// missing.
pub(crate) struct Binned {
    pub(crate) column: u16,
    pub(crate) bins: Range<u32>,
    pub(crate) is_never_missing: bool,
}

/// Where the columns that are worth splitting on can be cut.
pub(crate) struct Edges {
    pub(crate) columns: Vec<Binned>,
    pub(crate) values: Vec<f32>,
}

pub(crate) struct Bins {
    pub(crate) edges: Arc<Edges>,
    /// Each row's bins in rising order, one row after another.
    pub(crate) cells: Vec<u32>,
    /// Where each row's are.
    pub(crate) rows: Vec<Range<usize>>,
}

impl Edges {
    /// Leaves out a column that never changes in the sample, or that repeats an earlier one.
    pub(crate) fn of(sample: &[&[f32]], most_bins: usize) -> Self {
        let mut all = Self { columns: Vec::new(), values: Vec::new() };
        let mut distinct = HashSet::new();
        for column in 0..sample.first().map_or(0, |row| row.len()) {
            let values: Vec<f32> = sample.iter().map(|row| row[column]).collect();
            let contents =
                xxh3_64(&Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes())));
            if values.iter().any(|value| *value != values[0]) && distinct.insert(contents) {
                let (start, is_never_missing) =
                    (all.values.len() as u32, !values.contains(&MISSING));
                all.values.extend(edges(values, most_bins));
                all.columns.push(Binned {
                    column: column as u16,
                    bins: start..all.values.len() as u32,
                    is_never_missing,
                });
            }
        }
        all
    }

    fn bin_of(&self, Binned { column, bins, .. }: &Binned, row: &[f32]) -> Option<u32> {
        let value = Some(row[usize::from(*column)]).filter(|value| *value != MISSING)?;
        let edges = &self.values[bins.start as usize..bins.end as usize];
        let passed = edges.partition_point(|edge| value > *edge);
        Some(bins.start + (passed as u32).checked_sub(1)?)
    }
}

impl Bins {
    /// With no rows yet.
    pub(crate) fn new(edges: Arc<Edges>) -> Self {
        Self { edges, cells: Vec::new(), rows: Vec::new() }
    }

    pub(crate) fn push(&mut self, row: &[f32]) {
        let (start, edges) = (self.cells.len(), &self.edges);
        self.cells.extend(edges.columns.iter().filter_map(|column| edges.bin_of(column, row)));
        self.rows.push(start..self.cells.len());
    }

    pub(crate) fn row(&self, row: usize) -> &[u32] {
        &self.cells[self.rows[row].clone()]
    }

    pub(crate) fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Whether a row is in one of these bins, which are the top ones of a column.
    pub(crate) fn is_in(&self, row: usize, bins: &Range<u32>) -> bool {
        let row = self.row(row);
        row.get(row.partition_point(|bin| *bin < bins.start)).is_some_and(|bin| *bin < bins.end)
    }
}

/// Halfway between neighbours: all of them if they are few, or else at even shares and around zero.
fn edges(mut values: Vec<f32>, most_bins: usize) -> Vec<f32> {
    values.retain(|value| *value != MISSING);
    values.sort_unstable_by(f32::total_cmp);
    let steps: Vec<usize> = (1..values.len()).filter(|at| values[at - 1] < values[*at]).collect();
    let (least_rows, mut last) =
        (if steps.len() < most_bins { 1 } else { values.len() / most_bins }, 0);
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
