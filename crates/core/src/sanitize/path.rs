//! Places in a state, and the patterns of the allow and deny lists.

use serde::Deserialize;

pub(super) enum Step {
    Key(String),
    /// Any position in a list.
    Item,
    /// A key that may not be repeated.
    Hidden,
}

impl Step {
    fn as_str(&self) -> &str {
        match self {
            Self::Key(key) => key,
            Self::Item | Self::Hidden => "*",
        }
    }
}

pub(super) fn show(path: &[Step]) -> String {
    if path.is_empty() {
        return "state".to_owned();
    }
    path.iter().map(Step::as_str).collect::<Vec<_>>().join(".")
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "String")]
pub(super) struct Pattern(Vec<String>);

impl From<String> for Pattern {
    fn from(pattern: String) -> Self {
        Self(pattern.split('.').map(str::to_owned).collect())
    }
}

impl Pattern {
    pub(super) fn matches(&self, path: &[Step]) -> bool {
        let fits = |wanted: &String, step: &Step| wanted == "*" || wanted == step.as_str();
        match (self.0.as_slice(), path) {
            ([only], []) => only == "state",
            ([only], [.., last]) => fits(only, last),
            // Compared piece by piece, so that a key with a dot in it matches as it is reported.
            (steps, _) => {
                let mut pieces = path.iter().flat_map(|step| step.as_str().split('.'));
                let mut next_fits =
                    |wanted: &String| pieces.next().is_some_and(|p| wanted == "*" || wanted == p);
                steps.iter().all(&mut next_fits) && pieces.next().is_none()
            }
        }
    }
}
