use std::fmt;

use playcall_core::request::BadRequest;
use serde::Serialize;
use serde_json::Value;

/// Something wrong, or probably wrong, in a file that a person wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it must be mended.
    pub severity: Severity,
    /// What it is, and the path to it.
    pub what: BadRequest,
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It works, but probably not as meant.
    Warning,
    /// It cannot be used.
    Error,
}

impl Problem {
    /// An error at `path`.
    pub fn error(path: &[&str], text: impl Into<String>) -> Self {
        path.iter().rev().fold(BadRequest::new(text), BadRequest::within).into()
    }

    /// A warning at `path`.
    pub fn warning(path: &[&str], text: impl Into<String>) -> Self {
        Self::error(path, text).into_warning()
    }

    /// A warning for each field of the object at `path` that looks like a `known` one misspelt.
    /// Other unknown fields are the game's own.
    pub fn misspellings(path: &[&str], object: &Value, known: &[&str]) -> Vec<Self> {
        let misspelt = |field: &String| {
            let is_meant = |name: &&&str| {
                object.get(**name).is_none()
                    && strsim::osa_distance(name, &field.to_lowercase()) <= 1
            };
            let meant = known
                .iter()
                .filter(|name| name.len() > 1)
                .find(is_meant)
                .filter(|_| !known.contains(&field.as_str()))?;
            Some(Self::warning(
                &[path, &[field]].concat(),
                format!("unknown field; did you mean {meant:?}?"),
            ))
        };
        object
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.keys())
            .filter_map(misspelt)
            .collect()
    }

    /// The same problem as a warning.
    #[must_use]
    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Whether it must be mended.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl From<BadRequest> for Problem {
    fn from(what: BadRequest) -> Self {
        Self { severity: Severity::Error, what }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.what.fmt(f)
    }
}

impl std::error::Error for Problem {}
