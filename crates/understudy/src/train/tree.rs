//! Grows one tree, always splitting the leaf that gains most.

use std::ops::{Add, Range, Sub};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bins::Bins;
use crate::forest::{DEPTH, Node, Tree};

const MOST_LEAVES: usize = 24;
const LEAST_ROWS: f32 = 4.0;
const LEAST_GAIN: f32 = 1e-3;
const SMOOTHING: f32 = 1.0;
const LEARNING_RATE: f32 = 0.15;
/// Each tree goes without a seeded one in this many columns, so that trees differ.
const ONE_COLUMN_IN: u64 = 4;

/// The loss's slope and curvature over some rows, and their weight.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums(pub(super) [f32; 4]);

impl Sums {
    pub(super) fn new(slope: f32, curve: f32, weight: f32) -> Self {
        // The fourth makes it one SIMD register.
        Self([slope * weight, curve * weight, weight, 0.0])
    }

    fn worth(self) -> f32 {
        self.0[0] * self.0[0] / (self.0[1].max(0.0) + SMOOTHING)
    }

    fn step(self) -> f32 {
        -LEARNING_RATE * self.0[0] / (self.0[1].max(0.0) + SMOOTHING)
    }

    fn rows(self) -> f32 {
        self.0[2]
    }
}

impl Add for Sums {
    type Output = Self;

    fn add(self, Self([e, f, g, h]): Self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a + e, b + f, c + g, d + h])
    }
}

impl Sub for Sums {
    type Output = Self;

    fn sub(self, Self([e, f, g, h]): Self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a - e, b - f, c - g, d - h])
    }
}

/// A tree, with each split also in terms of bins.
pub(super) struct Grown {
    pub(super) tree: Tree,
    pub(super) cuts: Vec<Option<Cut>>,
}

#[derive(Clone)]
pub(super) struct Cut {
    pub(super) column: u16,
    pub(super) gain: f32,
    high: Range<u32>,
}

impl Grown {
    pub(super) fn value(&self, bins: &Bins, row: usize) -> f32 {
        let mut at = 0;
        loop {
            match self.tree[at] {
                Node::Leaf(value) => return value,
                Node::Split { low, .. } => {
                    at = usize::from(low)
                        + usize::from(
                            self.cuts[at].as_ref().is_some_and(|cut| bins.is_in(row, &cut.high)),
                        );
                }
            }
        }
    }
}

struct Leaf {
    node: usize,
    depth: usize,
    rows: Vec<usize>,
    histogram: Vec<Sums>,
    cut: Cut,
}

pub(super) struct Grower<'a> {
    pub(super) bins: &'a Bins,
    /// By row.
    pub(super) sums: &'a [Sums],
    pub(super) seed: u64,
}

impl Grower<'_> {
    pub(super) fn grow(&self, rows: &[usize]) -> Grown {
        let mut grown = Grown { tree: Vec::new(), cuts: Vec::new() };
        let mut open =
            Vec::from_iter(self.leaf(&mut grown, 0, rows.to_vec(), self.histogram(rows)));
        for _ in 1..MOST_LEAVES {
            let best =
                (0..open.len()).max_by(|a, b| open[*a].cut.gain.total_cmp(&open[*b].cut.gain));
            let Some(Leaf { node, depth, rows, mut histogram, cut }) =
                best.map(|at| open.swap_remove(at))
            else {
                break;
            };
            let (high, low): (Vec<_>, Vec<_>) =
                rows.iter().partition(|row| self.bins.is_in(**row, &cut.high));
            let above = self.bins.edges[cut.high.start as usize];
            grown.tree[node] =
                Node::Split { column: cut.column, above, low: grown.tree.len() as u8 };
            grown.cuts[node] = Some(cut);
            // Only the smaller side is counted; the other is what remains.
            let low_is_smaller = low.len() < high.len();
            let counted = self.histogram(if low_is_smaller { &low } else { &high });
            histogram.iter_mut().zip(&counted).for_each(|(all, part)| *all = *all - *part);
            let histograms =
                if low_is_smaller { [counted, histogram] } else { [histogram, counted] };
            for (rows, histogram) in [low, high].into_iter().zip(histograms) {
                open.extend(self.leaf(&mut grown, depth + 1, rows, histogram));
            }
        }
        grown
    }

    /// Adds a leaf, and returns it if it is worth splitting.
    fn leaf(
        &self,
        grown: &mut Grown,
        depth: usize,
        rows: Vec<usize>,
        histogram: Vec<Sums>,
    ) -> Option<Leaf> {
        let total = rows.iter().fold(Sums::default(), |total, row| total + self.sums[*row]);
        grown.tree.push(Node::Leaf(total.step()));
        grown.cuts.push(None);
        let cut = (depth < DEPTH).then(|| self.best_cut(&histogram, total))??;
        Some(Leaf { node: grown.tree.len() - 1, depth, rows, histogram, cut })
    }

    fn histogram(&self, rows: &[usize]) -> Vec<Sums> {
        let mut histogram = vec![Sums::default(); self.bins.edges.len()];
        for row in rows {
            let sums = self.sums[*row];
            self.bins
                .row(*row)
                .iter()
                .for_each(|bin| histogram[*bin as usize] = histogram[*bin as usize] + sums);
        }
        histogram
    }

    fn best_cut(&self, histogram: &[Sums], total: Sums) -> Option<Cut> {
        let (mut best, mut most, unsplit) = (None, LEAST_GAIN, total.worth());
        for column in &self.bins.columns {
            if xxh3_64_with_seed(&column.column.to_le_bytes(), self.seed)
                .is_multiple_of(ONE_COLUMN_IN)
            {
                continue;
            }
            let mut high = Sums::default();
            for bin in column.bins.clone().rev().filter(|bin| histogram[*bin as usize].rows() > 0.5)
            {
                high = high + histogram[bin as usize];
                let low = total - high;
                let gain = high.worth() + low.worth() - unsplit;
                if gain > most && high.rows().min(low.rows()) >= LEAST_ROWS {
                    (best, most) = (
                        Some(Cut { column: column.column, gain, high: bin..column.bins.end }),
                        gain,
                    );
                }
            }
        }
        best
    }
}
