//! Learns one question: tunes on part of the rows, tests on held-out runs, then learns from all.

use std::collections::{BTreeMap, BTreeSet};

use super::boost::{Booster, Heads};
use super::holdout::{Split, split};
use super::lessons::{Example, Topic};
use super::report::{Marks, QuestionReport};
use super::rows::{Rows, choose_columns};
use crate::features::{Columns, outcomes};
use crate::forest::{Forest, Tree, renumber};
use crate::growing::tree::Grown;
use crate::taught::{Scorer, Taught};
use crate::wording;

/// The trees walked for one answer, which bounds its time and the file's size.
const TREES_AN_ANSWER: usize = 900;
const ROUNDS: std::ops::RangeInclusive<usize> = 40..=250;
/// Tuning stops after this many rounds in which the loss fell by less than `LEAST_PROGRESS`.
const PATIENCE: usize = 15;
const LEAST_PROGRESS: f64 = 2e-4;
/// With more outcomes than this, a forest for each would have too little to learn from.
const MOST_HEADS: usize = 24;
/// Options count as fixed while there are this few, each with a few descriptions at most.
const MOST_FIXED_IDS: usize = 32;
const MOST_DESCRIPTIONS_EACH: usize = 3;
const TEMPERATURES: [f32; 11] = [1.0, 0.6, 0.7, 0.8, 0.9, 1.1, 1.25, 1.4, 1.6, 2.0, 3.0];

struct Tuned<'a> {
    heads: &'a Heads,
    rounds: usize,
    temperature: f32,
    loss: f64,
}

pub(super) fn study(
    topic: &Topic,
    wording: u64,
    seed: u64,
    progress: &mut dyn FnMut(f64),
) -> (Taught, QuestionReport) {
    let examples = &topic.examples[..];
    let columns = choose_columns(examples);
    let (rows, all) = (Rows::new(examples, &columns.layout), Vec::from_iter(0..examples.len()));
    let bins = &rows.bins;
    let testing = split(examples, &all, seed);
    let tuning = split(examples, &testing.learn, seed);
    let options = fixed_options(examples);
    let (shared, by_id) =
        (Heads { ids: Vec::new(), of_row: vec![0; bins.row_count()] }, heads_by_id(examples));

    let mut stage = 0.0;
    let mut fit = |heads, learn, rounds: usize, after_round: &mut dyn FnMut(&Booster) -> bool| {
        let mut booster = Booster::new(examples, &rows, heads, learn, seed);
        for round in 1..=rounds {
            booster.round();
            progress((stage + round as f64 / rounds as f64) / 4.0);
            if !after_round(&booster) {
                break;
            }
        }
        stage += 1.0;
        booster
    };
    let most_rounds = (TREES_AN_ANSWER * examples.len() / bins.row_count().max(1))
        .clamp(*ROUNDS.start(), *ROUNDS.end());
    let mut tune = |heads| {
        let mut best = Tuned { heads, rounds: 0, temperature: 1.0, loss: f64::INFINITY };
        fit(heads, &tuning.learn, most_rounds, &mut |booster| {
            best.keeps_improving(booster, &tuning)
        });
        best
    };
    let shared = tune(&shared);
    // Options that change may come under an id that it never saw, which only a shared forest can
    // score.
    let to_beat = if options.is_some() { shared.loss } else { shared.loss * 0.7 - 0.02 };
    let best = by_id.as_ref().map(tune).filter(|by_id| by_id.loss < to_beat).unwrap_or(shared);

    let tested = fit(best.heads, &testing.learn, best.rounds, &mut |_| true);
    let marks = Marks::of(examples, &testing, |at| tested.probabilities(at, best.temperature));
    let forests = fit(best.heads, &all, best.rounds, &mut |_| true).forests;
    progress(1.0);

    let mut gains: BTreeMap<u16, f64> = BTreeMap::new();
    for cut in forests.iter().flatten().flat_map(|grown| grown.cuts.iter().flatten()) {
        *gains.entry(cut.column).or_default() += f64::from(cut.gain);
    }
    let report = QuestionReport::new(
        topic,
        &marks,
        gains.iter().map(|(at, gain)| (&*columns.names[usize::from(*at)], *gain)),
    );
    let (Columns { layout, .. }, places) = columns.narrowed(gains.keys().copied());
    let required = bins
        .edges
        .columns
        .iter()
        .filter(|column| column.is_never_missing)
        .filter_map(|column| places.get(&column.column).copied())
        .collect();
    let mut forests = forests.into_iter().map(|trees| renumbered(trees, &places));
    let scorer = match &best.heads.ids[..] {
        [] => Scorer::Shared(forests.next().unwrap_or_else(|| Vec::new().into())),
        ids => Scorer::ById(ids.iter().cloned().zip(forests).collect()),
    };
    let (id, temperature, sure_from) = (topic.id.clone(), best.temperature, marks.sure_from);
    (Taught { id, wording, options, layout, required, scorer, temperature, sure_from }, report)
}

impl Tuned<'_> {
    fn keeps_improving(&mut self, booster: &Booster, tuning: &Split) -> bool {
        let rounds = booster.forests.first().map_or(0, Vec::len);
        for temperature in TEMPERATURES {
            let loss = booster.loss(&tuning.test, temperature);
            if loss < self.loss - LEAST_PROGRESS {
                (self.rounds, self.temperature, self.loss) = (rounds, temperature, loss);
            }
        }
        rounds < self.rounds + PATIENCE
    }
}

fn heads_by_id(examples: &[Example]) -> Option<Heads> {
    let mut ids = indexmap::IndexSet::new();
    let all = examples.iter().flat_map(|example| outcomes(&example.question));
    let of_row = all.map(|outcome| ids.insert_full(outcome.id).0).collect();
    (ids.len() <= MOST_HEADS)
        .then(|| Heads { ids: ids.into_iter().map(String::from).collect(), of_row })
}

/// The options' hashes, unless they change from ask to ask, when the sentences are what is learned.
fn fixed_options(examples: &[Example]) -> Option<BTreeSet<u64>> {
    let options = || examples.iter().flat_map(|example| example.question.options());
    let ids: BTreeSet<_> = options().map(|(id, _)| id).collect();
    let hashes: BTreeSet<_> = options().map(wording::of_option).collect();
    let longest = examples.iter().map(|example| example.target.len()).max()?;
    (ids.len() <= MOST_FIXED_IDS.max(longest) && hashes.len() <= MOST_DESCRIPTIONS_EACH * ids.len())
        .then_some(hashes)
}

fn renumbered(trees: Vec<Grown>, places: &BTreeMap<u16, u16>) -> Forest {
    let mut trees: Vec<Tree> = trees.into_iter().map(|grown| grown.tree).collect();
    renumber(&mut trees, places);
    trees.into()
}
