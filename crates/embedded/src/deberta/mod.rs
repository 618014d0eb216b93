//! The forward pass of DeBERTa-v3-base. Sequences are packed end to end, so none is padded.

mod attention;
mod ops;
mod quantized;
mod rotation;
mod threads;
mod weights;

use std::num::NonZeroUsize;
use std::path::Path;

use tokio_util::sync::CancellationToken;

use crate::ModelError;
use crate::files::WEIGHTS;
use attention::{Outputs, POSITIONS, Positions};
pub use ops::Precision;
use ops::{LayerNorm, Linear, gelu};
use threads::Threads;
use weights::Weights;

/// The most tokens in one sequence.
pub(crate) const WINDOW: usize = 512;
pub(crate) const LAYERS: usize = 12;
const HIDDEN: usize = 768;
const EXPANDED: usize = 3072;
const VOCABULARY: usize = 128_100;

/// The network in memory, with the threads that run it.
pub struct Network {
    /// Word embeddings are half the file and few are needed, so they stay on disk.
    weights: Weights,
    words_start: u64,
    words_norm: LayerNorm,
    layers: Vec<Layer>,
    pooler: Linear,
    classifier: Linear,
    threads: Threads,
}

/// A batch part of the way through the network, which can be set aside between layers.
pub(crate) struct Pass {
    lengths: Vec<usize>,
    hidden: Vec<f32>,
    layers_done: usize,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    wide: Vec<f32>,
    projected: Vec<f32>,
    context: Vec<f32>,
    integers: quantized::Scratch,
}

impl Network {
    /// Loads the weights in a model folder.
    pub fn load(
        folder: &Path,
        threads: NonZeroUsize,
        precision: Precision,
    ) -> Result<Self, ModelError> {
        Self::load_until(folder, threads, precision, &CancellationToken::new())
    }

    pub(crate) fn load_until(
        folder: &Path,
        threads: NonZeroUsize,
        precision: Precision,
        stop: &CancellationToken,
    ) -> Result<Self, ModelError> {
        let weights = Weights::open(&folder.join(WEIGHTS))?;
        let threads = Threads::start(threads)?;
        let layers = threads.install(|| {
            let relative = "deberta.encoder.rel_embeddings.weight";
            let mut positions = weights.tensor(relative, &[POSITIONS, HIDDEN])?;
            LayerNorm::load(&weights, "deberta.encoder")?.apply(&mut positions);
            let load = |at| {
                ModelError::if_stopped(stop)
                    .and_then(|()| Layer::load(&weights, at, &positions, precision))
            };
            (0..LAYERS).map(load).collect::<Result<_, _>>()
        })?;
        let words = "deberta.embeddings.word_embeddings.weight";
        Ok(Self {
            words_start: weights.locate(words, &[VOCABULARY, HIDDEN])?,
            words_norm: LayerNorm::load(&weights, "deberta.embeddings")?,
            layers,
            pooler: Linear::load(
                &weights,
                &["pooler.dense".into()],
                [HIDDEN, HIDDEN],
                Precision::Exact,
            )?,
            classifier: Linear::load(
                &weights,
                &["classifier".into()],
                [2, HIDDEN],
                Precision::Exact,
            )?,
            weights,
            threads,
        })
    }

    /// The logits of each token sequence: entailment, then its opposite.
    pub fn logits(&mut self, sequences: &[Vec<u32>]) -> Result<Vec<[f32; 2]>, ModelError> {
        let mut pass = self.begin(sequences)?;
        loop {
            if let Some(logits) = self.step(&mut pass)? {
                return Ok(logits);
            }
        }
    }

    pub(crate) fn begin(&mut self, sequences: &[Vec<u32>]) -> Result<Pass, ModelError> {
        let lengths: Vec<usize> = sequences.iter().map(Vec::len).collect();
        let tokens = sequences.iter().flatten();
        let fit = !lengths.is_empty() && lengths.iter().all(|length| (1..=WINDOW).contains(length));
        if !fit || tokens.clone().any(|token| *token as usize >= VOCABULARY) {
            return Err(ModelError::failed("the tokens do not fit its window or vocabulary"));
        }
        let mut hidden = vec![0.0; lengths.iter().sum::<usize>() * HIDDEN];
        for (row, token) in hidden.chunks_mut(HIDDEN).zip(tokens) {
            self.weights.read_row(self.words_start, *token, row)?;
        }
        self.threads.install(|| self.words_norm.apply(&mut hidden));
        Ok(Pass { lengths, hidden, layers_done: 0, scratch: Scratch::default() })
    }

    /// Runs one layer, and after the last returns the logits.
    pub(crate) fn step(&self, pass: &mut Pass) -> Result<Option<Vec<[f32; 2]>>, ModelError> {
        self.threads.install(|| {
            let layer = &self.layers[pass.layers_done];
            pass.layers_done += 1;
            if pass.layers_done < LAYERS {
                return layer.apply(pass, Outputs::Every).map(|()| None);
            }
            // The classifier reads only each sequence's first token.
            layer.apply(pass, Outputs::First)?;
            let (mut pooled, mut logits) = (Vec::new(), Vec::new());
            self.pooler.apply(&pass.hidden, &mut pooled, &mut pass.scratch.integers)?;
            gelu(&mut pooled);
            self.classifier.apply(&pooled, &mut logits, &mut pass.scratch.integers)?;
            Ok(Some(logits.as_chunks().0.to_vec()))
        })
    }
}

struct Layer {
    project: Linear,
    positions: Positions,
    merge_heads: Linear,
    attention_norm: LayerNorm,
    expand: Linear,
    contract: Linear,
    output_norm: LayerNorm,
}

impl Layer {
    fn load(
        weights: &Weights,
        at: usize,
        positions: &[f32],
        precision: Precision,
    ) -> Result<Self, ModelError> {
        let name = |part: &str| format!("deberta.encoder.layer.{at}.{part}");
        let linear = |part: &str, shape| Linear::load(weights, &[name(part)], shape, precision);
        let projections =
            ["query", "key", "value"].map(|p| name(&format!("attention.self.{p}_proj")));
        let project = Linear::load(weights, &projections, [HIDDEN, HIDDEN], precision)?;
        let mut projected = Vec::new();
        project.apply(positions, &mut projected, &mut Default::default())?;
        Ok(Self {
            project,
            positions: Positions::new(&projected),
            merge_heads: linear("attention.output.dense", [HIDDEN, HIDDEN])?,
            attention_norm: LayerNorm::load(weights, &name("attention.output"))?,
            expand: linear("intermediate.dense", [EXPANDED, HIDDEN])?,
            contract: linear("output.dense", [HIDDEN, EXPANDED])?,
            output_norm: LayerNorm::load(weights, &name("output"))?,
        })
    }

    fn apply(&self, pass: &mut Pass, outputs: Outputs) -> Result<(), ModelError> {
        let Pass {
            lengths, hidden, scratch: Scratch { wide, projected, context, integers }, ..
        } = pass;
        self.project.apply(hidden, projected, integers)?;
        self.positions.attend(projected, lengths, outputs, context)?;
        if outputs == Outputs::First {
            let mut start = 0;
            for (at, length) in lengths.iter().enumerate() {
                hidden.copy_within(start..start + HIDDEN, at * HIDDEN);
                start += length * HIDDEN;
            }
            hidden.truncate(lengths.len() * HIDDEN);
        }
        self.merge_heads.add_to(context, hidden, integers)?;
        self.attention_norm.apply(hidden);
        self.expand.apply(hidden, wide, integers)?;
        gelu(wide);
        self.contract.add_to(wide, hidden, integers)?;
        self.output_norm.apply(hidden);
        Ok(())
    }
}
