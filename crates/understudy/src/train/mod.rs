//! Learning from a teacher, and from a designer's corrections.
//!
//! | Step | Owner |
//! |---|---|
//! | Say which rows may teach | `teacher` |
//! | Sort them by question | `lessons`, into each `topic` |
//! | Read their features | `rows` |
//! | Fit a weighted sum, then grow trees on what it leaves | `weigh`, `boost` |
//! | Tune, test and pack those | `study`, with `holdout` and `report` |
//! | Say how far each correction reaches | `reach` |
//!
//! `corrector` takes only the last step, for a file that is already made.

mod boost;
mod corrector;
mod holdout;
mod lessons;
mod reach;
mod report;
mod rewording;
mod rows;
mod study;
mod teacher;
mod topic;
mod weigh;

pub use corrector::{Change, Corrected, CorrectedCase, Corrector};
pub use holdout::HeldOut;
pub use lessons::{Lessons, NothingToLearn};
pub use report::{Importance, QuestionReport, Report};
pub use rewording::Rewording;
pub use teacher::{Permission, Skipped};

use serde_json::{Value, json};

use topic::{Example, Topic};

/// For measuring another learner on the same features: each question's rows from both sets.
pub fn peer_table(train: &Lessons, test: &Lessons) -> Value {
    let tables = train.topics.iter().filter_map(|(wording, topic)| {
        let layout = rows::choose_columns(&topic.examples()).layout;
        let row = |example: &Example| {
            example.read(|subject| {
                let ids = Vec::from_iter(subject.outcomes.iter().map(|outcome| &outcome.id));
                let table = layout.table(&subject);
                json!({"ids": ids, "rows": Vec::from_iter(table.rows()), "target": example.target})
            })
        };
        let rows = |topic: &Topic| Value::from_iter(topic.examples().iter().map(row));
        Some(json!({"id": topic.id, "train": rows(topic), "test": rows(test.topics.get(wording)?)}))
    });
    tables.collect()
}
