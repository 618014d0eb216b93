//! What an understudy has learned of one question by playing: when to leave the script's pick.

use playcall_core::episode::Only;
use serde::{Deserialize, Serialize};

use crate::features::{Columns, Subject};
use crate::forest::Forest;
use crate::taught::softmax;

/// What the script's pick scores before any tree. With no trees it is the favourite, and among four
/// answers a learner tries another one time in five.
pub(crate) const LEAN: f32 = 2.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Practised {
    pub(crate) id: String,
    pub(crate) wording: u64,
    /// The asks that it is for, if not all that have this question.
    pub(crate) only: Vec<Only>,
    pub(crate) columns: Columns,
    pub(crate) forest: Forest,
    pub(crate) lean: f32,
}

impl Practised {
    pub(crate) fn is_sound(&self) -> bool {
        self.forest.is_sound(self.columns.layout.width())
            && self.columns.is_sound()
            && (0.0..1e6).contains(&self.lean)
    }

    pub(crate) fn probabilities(&self, subject: &Subject) -> Vec<f64> {
        let table = self.columns.layout.table(subject);
        leaning(table.rows().map(|row| self.forest.score(row)).collect(), subject, self.lean)
    }
}

/// The probabilities before anything has been learned.
pub(crate) fn unpractised(subject: &Subject) -> Vec<f64> {
    leaning(vec![0.0; subject.outcomes.len()], subject, LEAN)
}

fn leaning(mut scores: Vec<f32>, subject: &Subject, lean: f32) -> Vec<f64> {
    if let Some(scripts) = subject.script.and_then(|place| scores.get_mut(place)) {
        *scripts += lean;
    }
    softmax(&scores, 1.0)
}
