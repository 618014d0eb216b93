//! Finds the questions whose wording changed during a log. An understudy knows a question by its
//! words, so rows in an old wording do not teach the new one.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::study::fixed_options;
use super::topic::{Example, Topic};
use crate::wording;

const MOST_WORDINGS_SHOWN: usize = 4;
/// A description in fewer rows may be only a rare one.
const LEAST_ROWS: usize = 10;

/// A question, or one of its options, that the rows have in more than one wording.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rewording {
    /// The question's id.
    pub question: String,
    /// The option's id, if it was an option's description that changed.
    pub option: Option<String>,
    /// How many wordings there are.
    pub count: usize,
    /// The last few, oldest first, each with its number of rows.
    pub wordings: Vec<(Value, usize)>,
}

impl Rewording {
    fn new(question: &str, option: Option<&str>, mut wordings: Vec<(Value, usize)>) -> Self {
        let count = wordings.len();
        wordings.drain(..count.saturating_sub(MOST_WORDINGS_SHOWN));
        Self { question: question.to_owned(), option: option.map(str::to_owned), count, wordings }
    }
}

impl fmt::Display for Rewording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { question, option, count, wordings } = self;
        let each = wordings.iter().map(|(words, rows)| format!("{words} in {rows} rows"));
        let each = Vec::from_iter(each).join(", ");
        match option {
            Some(option) => write!(f, "{question}: the option {option:?} was reworded: {each}"),
            None => write!(
                f,
                "{question} was reworded, and each of its {count} wordings is learned apart: {each}"
            ),
        }
    }
}

pub(super) fn rewordings<'a>(
    topics: impl Iterator<Item = (&'a Topic, &'a [Example])>,
) -> Vec<Rewording> {
    let (mut by_question, mut of_options) = (IndexMap::<_, Vec<_>>::new(), Vec::new());
    for (topic, examples) in topics {
        let Some(first) = examples.first() else { continue };
        let wording = (first.question.instructions().clone(), examples.len());
        by_question.entry((&topic.id, &topic.asker)).or_default().push(wording);
        if fixed_options(examples).is_some() {
            of_options.extend(reworded_options(&topic.id, examples));
        }
    }
    by_question.retain(|_, wordings| wordings.len() > 1);
    let of_questions = by_question.into_iter().map(|((id, _), all)| Rewording::new(id, None, all));
    of_questions.chain(of_options).collect()
}

struct Description<'a> {
    words: &'a Value,
    rows: usize,
    /// The places of its first row and its last.
    span: RangeInclusive<usize>,
}

/// Descriptions that take turns are the game's way of describing. One that ends for good where
/// another begins was reworded.
fn reworded_options(question: &str, examples: &[Example]) -> Vec<Rewording> {
    let mut by_id: BTreeMap<&str, IndexMap<u64, Description>> = BTreeMap::new();
    for (place, example) in examples.iter().enumerate() {
        for option @ (id, words) in example.question.options() {
            let known = by_id.entry(id).or_default().entry(wording::of_option(option));
            let known = known.or_insert(Description { words, rows: 0, span: place..=place });
            (known.rows, known.span) = (known.rows + 1, *known.span.start()..=place);
        }
    }
    let mut found = Vec::new();
    for (id, descriptions) in by_id {
        let all = Vec::from_iter(descriptions.values().filter(|each| each.rows >= LEAST_ROWS));
        if all.len() > 1 && all.windows(2).all(|pair| pair[0].span.end() < pair[1].span.start()) {
            let wordings = all.iter().map(|each| (each.words.clone(), each.rows)).collect();
            found.push(Rewording::new(question, Some(id), wordings));
        }
    }
    found
}
