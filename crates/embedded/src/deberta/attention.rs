//! DeBERTa's attention, whose scores add content to content, content to position and position to
//! content.

use std::sync::LazyLock;

use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

use super::ops::{multiply, view};
use super::{HIDDEN, WINDOW};
use crate::ModelError;

const HEADS: usize = 12;
const HEAD: usize = HIDDEN / HEADS;
pub(super) const POSITIONS: usize = 512;

/// A row of projections holds a token's query, key and value side by side.
const QUERY: usize = 0;
const KEY: usize = HIDDEN;
const VALUE: usize = 2 * HIDDEN;
const PROJECTED: usize = 3 * HIDDEN;

/// The position embedding for a query `distance` tokens after its key, at `WINDOW + distance`.
/// Near distances have one each, and far ones share them on a log scale.
static BUCKETS: LazyLock<Vec<usize>> = LazyLock::new(|| {
    const NEAR: f32 = (POSITIONS / 4) as f32;
    let bucket = |at: usize| {
        let distance = at as f32 - WINDOW as f32;
        let spread = (distance.abs() / NEAR).ln() / ((WINDOW - 1) as f32 / NEAR).ln();
        let far = ((spread * (NEAR - 1.0)).ceil() + NEAR).copysign(distance);
        let bucket = if distance.abs() <= NEAR { distance } else { far };
        ((bucket + 2.0 * NEAR) as usize).min(POSITIONS - 1)
    };
    (0..2 * WINDOW).map(bucket).collect()
});

/// Which of a sequence's tokens get an output.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outputs {
    Every,
    First,
}

/// One layer's queries and keys of the position embeddings, which no input changes.
pub(super) struct Positions(Vec<f32>);

impl Positions {
    pub(super) fn new(projected: &[f32]) -> Self {
        Self(projected.chunks(PROJECTED).flat_map(|row| &row[..VALUE]).copied().collect())
    }

    /// Sets `context` to the heads' outputs. `projected` holds the sequences one after another.
    pub(super) fn attend(
        &self,
        projected: &[f32],
        lengths: &[usize],
        outputs: Outputs,
        context: &mut Vec<f32>,
    ) -> Result<(), ModelError> {
        let mut rest = projected;
        let sequences: Vec<&[f32]> =
            lengths.iter().filter_map(|length| rest.split_off(..length * PROJECTED)).collect();
        let heads: Vec<Vec<f32>> = (0..sequences.len() * HEADS)
            .into_par_iter()
            .map_init(Scratch::default, |scratch, at| {
                self.head(sequences[at / HEADS], at % HEADS * HEAD, outputs, scratch)
            })
            .collect::<Result<_, _>>()?;

        context.clear();
        for heads in heads.chunks(HEADS) {
            for row in (0..heads[0].len()).step_by(HEAD) {
                heads.iter().for_each(|head| context.extend_from_slice(&head[row..row + HEAD]));
            }
        }
        Ok(())
    }

    fn head(
        &self,
        sequence: &[f32],
        column: usize,
        outputs: Outputs,
        Scratch { scores, query_positions, key_positions }: &mut Scratch,
    ) -> Result<Vec<f32>, ModelError> {
        let keys = sequence.len() / PROJECTED;
        let queries = if outputs == Outputs::First { 1 } else { keys };
        let tokens = |part: usize, rows| view(&sequence[part + column..], [rows, HEAD], PROJECTED);

        // Only the positions that this length can reach are multiplied.
        let nearest = BUCKETS[WINDOW + 1 - keys];
        let reached = BUCKETS[WINDOW + queries - 1] + 1 - nearest;
        let positions = |part: usize| -> Result<Matrix, ModelError> {
            Ok(view(&self.0[nearest * VALUE + part + column..], [reached, HEAD], VALUE)?
                .transposed())
        };
        multiply(scores, tokens(QUERY, queries)?, tokens(KEY, keys)?.transposed())?;
        multiply(query_positions, tokens(QUERY, queries)?, positions(KEY)?)?;
        multiply(key_positions, tokens(KEY, keys)?, positions(QUERY)?)?;

        let scale = ((3 * HEAD) as f32).sqrt().recip();
        let rows = scores.chunks_mut(keys).zip(query_positions.chunks(reached));
        for (query, (scores, by_query)) in rows.enumerate() {
            let buckets = BUCKETS[..=WINDOW + query].iter().rev().map(|bucket| bucket - nearest);
            for ((score, by_key), at) in
                scores.iter_mut().zip(key_positions.chunks(reached)).zip(buckets)
            {
                *score = (*score + by_query[at] + by_key[at]) * scale;
            }
            Softmax::new_mut(scores).dispatch();
        }
        let mut output = Vec::new();
        multiply(&mut output, view(scores, [queries, keys], keys)?, tokens(VALUE, keys)?)?;
        Ok(output)
    }
}

#[derive(Default)]
struct Scratch {
    scores: Vec<f32>,
    query_positions: Vec<f32>,
    key_positions: Vec<f32>,
}
