//! How often models pick each option. One that wins whatever the state is a sign of bad wording.

use indexmap::IndexMap;
use serde::Serialize;

use crate::answer::{By, Pick};
use crate::record::Record;

/// What models picked for one question.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shares {
    /// The kind of decision.
    pub kind: String,
    /// The question's id.
    pub question: String,
    /// Each outcome with its count, those never picked included. A score counts by nearest level.
    pub counts: Vec<(String, u64)>,
}

impl Shares {
    /// The shares of every question that a model decided in `records`.
    pub fn of<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<Self> {
        let mut questions: IndexMap<(&str, &str), IndexMap<String, u64>> = IndexMap::new();
        for Record { kind, decided, .. } in records {
            for (id, pick) in decided.picks.iter() {
                let is_a_models = !matches!(decided.by, By::Floor | By::Forced);
                if !is_a_models || decided.filled.iter().any(|filled| filled == id) {
                    continue;
                }
                let counts = questions.entry((kind, id)).or_default();
                let no = matches!(pick, Pick::YesNo(_)).then_some("no");
                for outcome in decided.p.of(id).map(|(outcome, _)| outcome).chain(no) {
                    counts.entry(outcome.to_owned()).or_default();
                }
                *counts.entry(pick.outcome()).or_default() += 1;
            }
        }
        let shares = |((kind, question), counts): ((&str, &str), IndexMap<_, _>)| Self {
            kind: kind.to_owned(),
            question: question.to_owned(),
            counts: counts.into_iter().collect(),
        };
        questions.into_iter().map(shares).collect()
    }

    /// How many picks there were in all.
    pub fn total(&self) -> u64 {
        self.counts.iter().map(|(_, count)| count).sum()
    }
}
