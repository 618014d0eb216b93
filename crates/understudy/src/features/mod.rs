//! From any JSON to a row of numbers for each outcome of a question.
//!
//! What is read, and under which name, is part of the file's format: a change needs a new version,
//! unless it only adds names.

mod layout;
mod name;
mod text;
mod walk;

pub(crate) use layout::{Columns, Derived, Layout, MISSING, Table};
pub(crate) use name::{Name, Spelled};
pub(crate) use text::words;
pub(crate) use walk::{FACTS, Fold, OPTION, SCRIPT, Sink, walk};

use std::borrow::Cow;

use playcall_core::request::{Criteria, Question, Reading};
use serde_json::Value;

/// All that features are read from.
pub(crate) struct Subject<'a> {
    pub(crate) reading: &'a Reading,
    pub(crate) outcomes: Vec<Outcome<'a>>,
    /// The place of the script's pick. Only what is practised may know it.
    pub(crate) script: Option<usize>,
    /// Whether a long list of numbers is read item by item.
    pub(crate) reads_vectors: bool,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(reading: &'a Reading, question: &'a Question) -> Self {
        Self { reading, outcomes: outcomes(question), script: None, reads_vectors: false }
    }

    pub(crate) fn beside_script(self, place: usize) -> Self {
        Self { script: Some(place), ..self.with_vectors() }
    }

    pub(crate) fn with_vectors(self) -> Self {
        Self { reads_vectors: true, ..self }
    }
}

/// One answer that a question allows.
pub(crate) struct Outcome<'a> {
    pub(crate) id: Cow<'a, str>,
    /// An option's description. The other types' are in the question's wording.
    pub(crate) about: Option<&'a Value>,
}

/// In the order of a model's probabilities.
pub(crate) fn outcomes(question: &Question) -> Vec<Outcome<'_>> {
    let plain = |id| Outcome { id, about: None };
    match question.criteria() {
        Criteria::YesNo { .. } => vec![plain("yes".into()), plain("no".into())],
        Criteria::Score(levels) => {
            (0..levels.len()).map(|level| plain(level.to_string().into())).collect()
        }
        _ => question
            .options()
            .iter()
            .map(|(id, about)| Outcome { id: id.into(), about: Some(about) })
            .collect(),
    }
}
