//! Learning from a teacher. `lessons` sorts rows into topics; for each, `rows` reads the features,
//! `boost` grows trees, and `study` tunes, tests and packs them.

mod boost;
mod holdout;
mod lessons;
mod report;
mod rows;
mod study;
mod teacher;

pub use holdout::HeldOut;
pub use lessons::{Lessons, NothingToLearn};
pub use report::{Importance, QuestionReport, Report};
pub use teacher::{Permission, Skipped};

use serde_json::{Value, json};

use crate::features::outcomes;

/// For measuring another learner on the same features: each question's rows from both sets.
pub fn peer_table(train: &Lessons, test: &Lessons) -> Value {
    let tables = train.topics.iter().filter_map(|(wording, topic)| {
        let layout = rows::choose_columns(&topic.examples).layout;
        let row = |example: &lessons::Example| {
            let outcomes = outcomes(&example.question);
            let (ids, table) = (
                Vec::from_iter(outcomes.iter().map(|outcome| &outcome.id)),
                layout.table(&example.subject()),
            );
            json!({"ids": ids, "rows": Vec::from_iter(table.rows()), "target": example.target})
        };
        let rows = |topic: &lessons::Topic| Value::from_iter(topic.examples.iter().map(row));
        Some(json!({"id": topic.id, "train": rows(topic), "test": rows(test.topics.get(wording)?)}))
    });
    tables.collect()
}
