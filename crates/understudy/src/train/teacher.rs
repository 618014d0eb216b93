//! Which rows may teach.

use std::fmt;

use playcall_core::provider::is_open_weight;
use serde_json::Value;

use super::topic::Source;

/// Whether the owner has said that a provider's, or a model's, answers may be learned.
pub type Permission = Box<dyn Fn(Option<&str>, &str) -> bool + Send + Sync>;

/// Why a row taught nothing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Skipped {
    /// This model's terms are not known to allow it.
    NotPermitted(String),
    /// The row does not say which model answered.
    NoModel,
    /// The floor decided.
    Floor,
    /// An earlier reply was used again, or shared.
    Reused,
    /// It was read from a recording.
    Replayed,
    /// The answers were made up.
    Mock,
    /// An understudy decided.
    Understudy,
    /// History did not keep the request.
    NoRequest,
    /// There are no probabilities, as with a chat model's bare picks.
    NoProbabilities,
    /// A developer forced the answer.
    Forced,
    /// The script's picks are to be learned, and it has none.
    NoFloor,
    /// It is of a game, kind or question that was not asked for.
    Unwanted,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotPermitted(model) => {
                return write!(
                    f,
                    "answered by {model}, whose terms may bar training on its answers; if yours \
                     allow it, set `may_learn = true` for its provider, or \
                     `\"may_learn\": true` in a row of your own making"
                );
            }
            Self::NoModel => "with no `model` and no `expect`",
            Self::Floor => "decided by the floor",
            Self::Reused => "reused from another ask",
            Self::Replayed => "replayed",
            Self::Mock => "answered by a mock",
            Self::Understudy => "decided by an understudy",
            Self::NoRequest => "whose request was not kept; see `record` in the config",
            Self::NoProbabilities => "with no probabilities",
            Self::Forced => "forced",
            Self::NoFloor => "with no pick of the floor's",
            Self::Unwanted => "of another game, kind or question",
        })
    }
}

/// Whether a row holds the real answer of a teacher that may be learned from.
pub(super) fn check(row: &Value, permission: &Permission) -> Result<Source, Skipped> {
    check_floor(row)?;
    let model = row["model"].as_str();
    let is_understudys = model.is_some_and(|model| model.starts_with("understudy"));
    match row["by"].as_str() {
        Some("floor") => return Err(Skipped::Floor),
        by if by == Some("understudy") || is_understudys => return Err(Skipped::Understudy),
        _ if row["mock"] == true => return Err(Skipped::Mock),
        _ => {}
    }
    let model = model.ok_or(Skipped::NoModel)?;
    let is_allowed = row["may_learn"].as_bool().unwrap_or_else(|| is_open_weight(model));
    match is_allowed || permission(row["provider"].as_str(), model) {
        true if row["how"] == "reused" || row["joined"] == true => Ok(Source::Reused),
        true => Ok(Source::Teacher),
        false => Err(Skipped::NotPermitted(model.to_owned())),
    }
}

/// Whether a row is of an ask that really took its own course. Whoever decided, the floor ran.
pub(super) fn check_floor(row: &Value) -> Result<Source, Skipped> {
    match (row["by"].as_str(), row["how"].as_str()) {
        (_, Some("replayed")) => Err(Skipped::Replayed),
        (Some("forced"), _) => Err(Skipped::Forced),
        _ => Ok(Source::Teacher),
    }
}
