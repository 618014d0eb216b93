//! What training found, on rows that the tested model had not seen.

use std::collections::BTreeMap;

use playcall_core::answer::likeliest;
use serde::Serialize;

use super::holdout::{HeldOut, Split};
use super::rewording::Rewording;
use super::topic::{Example, Source};
use crate::Scorecard;
use crate::features::outcomes;
use crate::taught::lead;

const SURE_AGREEMENT: f64 = 0.95;
/// Fewer answers could all agree by luck.
const LEAST_SURE_ROWS: usize = 20;
const FEATURES_SHOWN: usize = 6;

/// How training went.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The rows that taught.
    pub rows: u64,
    /// The rows that did not, by reason.
    pub skipped: BTreeMap<String, u64>,
    /// The rows of questions that had too few in one wording to be learned, by id.
    pub too_few_rows: BTreeMap<String, usize>,
    /// What changed its wording during the rows.
    pub reworded: Vec<Rewording>,
    /// Each question that was learned.
    pub questions: Vec<QuestionReport>,
}

/// How well one question was learned.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QuestionReport {
    /// Its id.
    pub id: String,
    /// Its rows in all.
    pub rows: usize,
    /// How many of those are reused answers, which teach only where fresh ones are few.
    pub reused: usize,
    /// Those that the figures here are from.
    pub held_out: HeldOut,
    /// How often its favourite was the teacher's.
    pub agreement: f64,
    /// The same for always giving the commonest answer.
    pub baseline: f64,
    /// How far its favourite's probability was from the teacher's for that answer, in ten bands.
    pub calibration_error: f64,
    /// The share that it can answer at 95% agreement, which is when it is sure.
    pub sure_share: f64,
    /// The features that matter most.
    pub features: Vec<Importance>,
}

/// A feature, and how much it matters.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Importance {
    /// Its name, such as `diver.air=low`.
    pub name: String,
    /// Its share of what was learned.
    pub share: f64,
}

pub(super) struct Marks {
    held_out: HeldOut,
    card: Scorecard,
    baseline: f64,
    sure_rows: usize,
    pub(super) sure_from: Option<f64>,
}

impl Marks {
    pub(super) fn of(
        examples: &[Example],
        split: &Split,
        answer: impl Fn(usize) -> Vec<f64>,
    ) -> Self {
        let (mut card, mut leads) = (Scorecard::default(), Vec::new());
        for at in &split.test {
            let (given, right) = (answer(*at), &examples[*at].target);
            card.add(&given, right);
            leads.push((lead(&given), Scorecard::agrees(likeliest(&given), right)));
        }
        leads.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut rows, mut agreed, mut sure) = (0, 0, None);
        for alike in leads.chunk_by(|a, b| a.0 == b.0) {
            (rows, agreed) =
                (rows + alike.len(), agreed + alike.iter().filter(|(_, agrees)| *agrees).count());
            if rows >= LEAST_SURE_ROWS && agreed as f64 >= SURE_AGREEMENT * rows as f64 {
                // The shipped model learns from more rows, so its leads are not quite these.
                let next = leads.get(rows).map_or(alike[0].0 / 2.0, |(lead, _)| *lead);
                sure = Some((rows, alike[0].0.midpoint(next)));
            }
        }
        let (sure_rows, sure_from) = sure.unzip();
        Self {
            held_out: split.held_out,
            card,
            baseline: baseline(examples, split),
            sure_rows: sure_rows.unwrap_or(0),
            sure_from,
        }
    }
}

fn baseline(examples: &[Example], split: &Split) -> f64 {
    let mut wins = BTreeMap::new();
    for Example { question, target, .. } in split.learn.iter().map(|at| &examples[*at]) {
        *wins.entry(outcomes(question).swap_remove(likeliest(target)).id).or_insert(0.0) += 1.0;
    }
    let mut card = Scorecard::default();
    for Example { question, target, .. } in split.test.iter().map(|at| &examples[*at]) {
        card.add(
            &Vec::from_iter(
                outcomes(question)
                    .iter()
                    .map(|outcome| wins.get(&outcome.id).copied().unwrap_or(0.0)),
            ),
            target,
        );
    }
    card.agreement().unwrap_or_default()
}

impl QuestionReport {
    pub(super) fn new(
        id: &str,
        examples: &[Example],
        marks: &Marks,
        shares: &[(&str, f64)],
    ) -> Self {
        let mut shares = shares.to_vec();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let importance = |(name, share): (&str, f64)| Importance { name: name.to_owned(), share };
        Self {
            id: id.to_owned(),
            rows: examples.len(),
            reused: examples.iter().filter(|example| example.source == Source::Reused).count(),
            held_out: marks.held_out,
            agreement: marks.card.agreement().unwrap_or_default(),
            baseline: marks.baseline,
            calibration_error: marks.card.calibration_error().unwrap_or_default(),
            sure_share: marks.sure_rows as f64 / marks.held_out.rows.max(1) as f64,
            features: shares.into_iter().take(FEATURES_SHOWN).map(importance).collect(),
        }
    }
}
