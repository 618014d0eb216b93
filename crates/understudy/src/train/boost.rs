//! Gradient boosting on the cross-entropy between a softmax of the outcomes' scores and the
//! teacher's.

use super::lessons::Example;
use super::rows::Rows;
use crate::forest::DEPTH;
use crate::growing::tree::{Grower, Grown, Growth, Sums};
use crate::taught::softmax;

const LEARNING_RATE: f32 = 0.15;
const GROWTH: Growth = Growth {
    most_leaves: 24,
    depth: DEPTH,
    least_rows: 4.0,
    least_curve: 0.0,
    least_gain: 1e-3,
    smoothing: 1.0,
    skips_columns: true,
    leaf: |step, _| LEARNING_RATE * step,
};

/// Which forest scores each row.
pub(super) struct Heads {
    /// The outcome that each forest is for, or none if one serves all.
    pub(super) ids: Vec<String>,
    pub(super) of_row: Vec<usize>,
}

pub(super) struct Booster<'a> {
    examples: &'a [Example],
    table: &'a Rows,
    heads: &'a Heads,
    learn: &'a [usize],
    seed: u64,
    /// By head, the rows that it learns from.
    rows: Vec<Vec<usize>>,
    scores: Vec<f32>,
    pub(super) forests: Vec<Vec<Grown>>,
}

impl<'a> Booster<'a> {
    pub(super) fn new(
        examples: &'a [Example],
        table: &'a Rows,
        heads: &'a Heads,
        learn: &'a [usize],
        seed: u64,
    ) -> Self {
        let mut rows = vec![Vec::new(); heads.ids.len().max(1)];
        learn
            .iter()
            .flat_map(|at| table.examples[*at].clone())
            .for_each(|row| rows[heads.of_row[row]].push(row));
        let forests = rows.iter().map(|_| Vec::new()).collect();
        Self {
            examples,
            table,
            heads,
            learn,
            seed,
            rows,
            scores: vec![0.0; table.bins.row_count()],
            forests,
        }
    }

    /// Adds a tree to each forest.
    pub(super) fn round(&mut self) {
        let mut sums = vec![Sums::default(); self.scores.len()];
        for at in self.learn {
            let (Example { target, weight, .. }, given) =
                (&self.examples[*at], self.probabilities(*at, 1.0));
            for ((row, p), right) in self.table.examples[*at].clone().zip(given).zip(target) {
                sums[row] = Sums::new((p - right) as f32, (p * (1.0 - p)) as f32, *weight);
            }
        }
        for (rows, forest) in self.rows.iter().zip(&mut self.forests) {
            self.seed = self.seed.wrapping_add(1);
            let grower =
                Grower { growth: &GROWTH, bins: &self.table.bins, sums: &sums, seed: self.seed };
            forest.push(grower.grow(rows).0);
        }
        for (row, score) in self.scores.iter_mut().enumerate() {
            *score += self.forests[self.heads.of_row[row]]
                .last()
                .map_or(0.0, |tree| tree.value(&self.table.bins, row));
        }
    }

    pub(super) fn probabilities(&self, example: usize, temperature: f32) -> Vec<f64> {
        softmax(&self.scores[self.table.examples[example].clone()], temperature)
    }

    /// The mean divergence from the teacher, which is 0 for a perfect copy.
    pub(super) fn loss(&self, examples: &[usize], temperature: f32) -> f64 {
        let of_one = |at: &usize| -> f64 {
            let pairs =
                self.probabilities(*at, temperature).into_iter().zip(&self.examples[*at].target);
            pairs
                .filter(|(_, right)| **right > 0.0)
                .map(|(p, right)| right * (right / p.max(1e-9)).ln())
                .sum()
        };
        examples.iter().map(of_one).sum::<f64>() / examples.len().max(1) as f64
    }
}
