//! Rows of history and cases, sorted by question.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use indexmap::IndexMap;
use playcall_core::answer::probabilities;
use playcall_core::decision::{Decision, Untyped};
use playcall_core::dispatch::{Intake, Prepared};
use playcall_core::request::{BadRequest, Question, Reading, State, limits};
use playcall_core::sanitize::Sanitizer;
use serde_json::Value;

use super::report::Report;
use super::study::study;
use super::teacher::{self, Permission, Skipped};
use crate::file::Contents;
use crate::{Understudy, expected, wording};

/// A question with fewer rows is left unlearned.
const LEAST_ROWS: usize = 20;
/// Of a question's outcomes, summed over its rows. Earlier rows past this are left out.
const MOST_OUTCOMES: usize = 250_000;
/// How many of a model's answers one `expect` counts as, so that a few corrections are heard.
const CORRECTION_WEIGHT: f32 = 5.0;

const ANSWER_SHAPES: &str =
    r#"give {"probabilities": {OPTION or LEVEL from 0: P, …}}, or {"noul": P} for a yes/no"#;

/// What an understudy is to learn from.
pub struct Lessons {
    intake: Intake,
    permission: Permission,
    /// By the hash of their wording.
    pub(super) topics: IndexMap<u64, Topic>,
    skipped: BTreeMap<Skipped, u64>,
    /// The questions whose answers have been warned of.
    unread: BTreeSet<String>,
    rows: u64,
}

pub(super) struct Topic {
    pub(super) id: String,
    pub(super) examples: Vec<Example>,
}

#[derive(Clone)]
pub(super) struct Example {
    pub(super) reading: Arc<Reading>,
    pub(super) question: Arc<Question>,
    pub(super) target: Vec<f64>,
    pub(super) run: Option<u64>,
    pub(super) weight: f32,
    is_expected: bool,
}

/// No question had enough rows that may teach. The message says what became of the rest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is nothing to learn from: {0}")]
pub struct NothingToLearn(String);

impl Lessons {
    #[doc(hidden)]
    pub fn new(sanitizer: Sanitizer, permission: Permission) -> Self {
        Self {
            intake: Intake::new(sanitizer),
            permission,
            topics: IndexMap::new(),
            skipped: BTreeMap::new(),
            unread: BTreeSet::new(),
            rows: 0,
        }
    }

    /// Takes a line of history, a `{model, state, questions, answers}`, or a case with `expect`. A
    /// row that may not teach is no error: it is counted among the skipped.
    pub fn add(&mut self, row: &Value) -> Result<(), BadRequest> {
        let (is_history, is_expected) =
            (row["by"].is_string() && row["state"].is_null(), !row["expect"].is_null());
        let body = if is_history { &row["request"] } else { row };
        let request = Untyped::from_value(body).request();
        let request = match is_history {
            true => request.facts(State::of(&row["facts"])).unsanitized(),
            false => request,
        };
        let prepared = self.intake.prepare(&request, &[]);
        let Prepared { request: prepared, facts, removals } =
            match (teacher::check(row, &self.permission), prepared) {
                (_, Err(problem)) if !is_history || is_expected => return Err(problem),
                (Err(reason), _) if !is_expected => return self.skip(reason),
                (_, Err(_)) => return self.skip(Skipped::NoRequest),
                (_, Ok(prepared)) => prepared,
            };
        self.intake.warn_of(&removals);
        let answered = |(id, question): (&str, _)| {
            let given = probabilities(question, &row["answers"][id]);
            let is_a_mistake = given.is_none() && !is_history;
            if is_a_mistake
                && self.unread.len() < limits::QUESTIONS
                && self.unread.insert(id.to_owned())
            {
                tracing::warn!("answers.{id} has no probabilities in some rows; {ANSWER_SHAPES}");
            }
            Some((id.to_owned(), given?))
        };
        let targets = match is_expected {
            true => expected(request.questions(), &row["expect"])?,
            false => prepared.questions().iter().filter_map(answered).collect(),
        };
        if targets.is_empty() {
            return self.skip(Skipped::NoProbabilities);
        }
        self.rows += 1;
        let reading = Arc::new(Reading { state: prepared.state().clone(), facts });
        let run = Some(&row["run"]).filter(|run| !run.is_null()).map(|run| wording::hash(run, 0));
        for (id, target) in targets {
            let Some(question) = prepared.questions().get(&id) else { continue };
            let topic = self.topics.entry(wording::of_question(&id, question));
            let examples =
                &mut topic.or_insert_with(|| Topic { id, examples: Vec::new() }).examples;
            let same = examples
                .last()
                .map(|last| last.question.clone())
                .filter(|last| **last == *question);
            let question = same.unwrap_or_else(|| Arc::new(question.clone()));
            examples.push(Example {
                reading: reading.clone(),
                question,
                target,
                run,
                weight: 1.0,
                is_expected,
            });
        }
        Ok(())
    }

    fn skip(&mut self, reason: Skipped) -> Result<(), BadRequest> {
        *self.skipped.entry(reason).or_default() += 1;
        Ok(())
    }

    /// How many rows teach.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// How many rows teach nothing, by reason.
    pub fn skipped(&self) -> impl Iterator<Item = (&Skipped, u64)> {
        self.skipped.iter().map(|(reason, rows)| (reason, *rows))
    }

    /// Trains. The same rows and seed give the same understudy. `progress` hears the share done, up
    /// to 1.
    pub fn train(
        &self,
        seed: u64,
        mut progress: impl FnMut(f64),
    ) -> Result<(Understudy, Report), NothingToLearn> {
        let topics = self.topics.iter().map(|(wording, topic)| (*wording, topic.corrected()));
        let (enough, too_few): (Vec<_>, Vec<_>) =
            topics.partition(|(_, topic)| topic.examples.len() >= LEAST_ROWS);
        if enough.is_empty() {
            return Err(self.why_nothing());
        }
        let study = |(at, (wording, topic)): (usize, &(u64, Topic))| {
            study(topic, *wording, seed, &mut |done| {
                progress((at as f64 + done) / enough.len() as f64)
            })
        };
        let (taught, questions) = enough.iter().enumerate().map(study).unzip();
        let mut too_few_rows = BTreeMap::new();
        too_few.into_iter().for_each(|(_, topic)| {
            *too_few_rows.entry(topic.id).or_default() += topic.examples.len()
        });
        let skipped = self.skipped().map(|(reason, rows)| (reason.to_string(), rows)).collect();
        let understudy = Understudy::new(Contents { taught, ..Contents::default() });
        Ok((understudy, Report { rows: self.rows, skipped, too_few_rows, questions }))
    }

    fn why_nothing(&self) -> NothingToLearn {
        let most = self.topics.values().max_by_key(|topic| topic.examples.len());
        let too_few = most.map(|Topic { id, examples }| {
            format!(
                "a question needs {LEAST_ROWS} rows in one wording, and {id:?} has the most, {}",
                examples.len()
            )
        });
        let skipped = self.skipped().map(|(reason, rows)| format!("{rows} skipped: {reason}"));
        let causes: Vec<_> = too_few.into_iter().chain(skipped).collect();
        NothingToLearn(if causes.is_empty() {
            "there are no rows".to_owned()
        } else {
            causes.join("\n")
        })
    }
}

impl Topic {
    /// Where a case and a model disagree about the very same ask, the case's answer is taught both
    /// times.
    fn corrected(&self) -> Self {
        let ask = |example: &Example| wording::of_ask(&example.reading, &example.question);
        let cases = self.examples.iter().filter(|example| example.is_expected);
        let is_mixed = cases.clone().count() < self.examples.len();
        let corrections: HashMap<u64, &Example> =
            cases.filter(|_| is_mixed).map(|case| (ask(case), case)).collect();
        let correct = |example: &Example| match corrections.get(&ask(example)) {
            _ if example.is_expected && is_mixed => {
                Example { weight: CORRECTION_WEIGHT, ..example.clone() }
            }
            Some(case) => Example { run: example.run, ..(*case).clone() },
            None => example.clone(),
        };
        let mut outcomes = 0;
        let latest = self.examples.iter().rev().take_while(|example| {
            outcomes += example.target.len();
            outcomes <= MOST_OUTCOMES
        });
        let first = self.examples.len() - latest.count();
        Self { id: self.id.clone(), examples: self.examples[first..].iter().map(correct).collect() }
    }
}

impl std::fmt::Debug for Lessons {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lessons").field("rows", &self.rows).finish_non_exhaustive()
    }
}
