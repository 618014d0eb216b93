//! A game's `agents.json`: everything that its guides can do, say and be asked.

mod hostile;
mod load;
mod render;

pub use render::Button;
pub(super) use render::plain;

use indexmap::IndexMap;
use serde_json::Value;

/// The valid entries of an `agents.json`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vocabulary {
    pub(super) persona: String,
    names: Vec<String>,
    labels: IndexMap<String, String>,
    pub(super) goals: IndexMap<String, Entry>,
    pub(super) lines: IndexMap<String, Entry>,
    pub(super) asks: IndexMap<String, AskEntry>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    /// A goal's `about`, or a line's or an ask's `text`.
    pub(super) text: String,
    pub(super) args: IndexMap<String, ArgKind>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct AskEntry {
    pub(super) entry: Entry,
    pub(super) goal: Option<String>,
    pub(super) say: Option<String>,
    pub(super) leave: bool,
}

/// A set of values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ArgKind {
    Player,
    OneOf(Vec<String>),
    View(String),
}

impl ArgKind {
    /// The values of a list or a view key. Seats are the room's to know.
    pub(super) fn values(&self, view: &Value) -> Vec<Value> {
        let found = match self {
            Self::Player => return Vec::new(),
            Self::OneOf(values) => {
                return values.iter().map(|value| value.as_str().into()).collect();
            }
            Self::View(key) => {
                view[key].as_array().map_or(std::slice::from_ref(&view[key]), Vec::as_slice)
            }
        };
        let mut values = Vec::new();
        for value in found.iter().map(|item| item.get("id").unwrap_or(item)) {
            // A value can end up in a line that players read, so it must look like an id.
            let is_id = |text: &str| {
                (1..=40).contains(&text.chars().count())
                    && text.chars().all(|c| c.is_alphanumeric() || " _.'-:".contains(c))
            };
            if (value.is_number() || value.as_str().is_some_and(is_id))
                && !values.iter().any(|seen| same(seen, value))
            {
                values.push(value.clone());
            }
        }
        values
    }
}

/// Equal, type included. JSON has one type of number, so `2` is `2.0`.
pub(super) fn same(a: &Value, b: &Value) -> bool {
    a == b || a.is_f64() != b.is_f64() && a.is_number() && a.as_f64() == b.as_f64()
}
