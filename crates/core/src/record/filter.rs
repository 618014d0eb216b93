//! Which records are wanted.

use std::str::FromStr;

use serde::Deserialize;
use serde_json::Value;

use super::Record;
use crate::reason::{By, Why};

/// A record must meet every condition that is set.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Filter {
    /// The game's name.
    pub game: Option<String>,
    /// One engine's run.
    pub run: Option<String>,
    /// The scope's name.
    pub scope: Option<String>,
    /// The character's name.
    pub agent: Option<String>,
    /// The kind of decision.
    pub kind: Option<String>,
    /// Who decided.
    pub by: Option<By>,
    /// Why a model did not.
    pub why: Option<Why>,
    /// What was picked.
    pub pick: Option<WantedPick>,
    /// Whether a pick must differ from the script's.
    pub differs: bool,
    /// Text that its line must hold, in any case.
    pub grep: Option<String>,
}

/// `QUESTION=ANSWER`, or an answer alone, to any question.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct WantedPick(String);

impl Filter {
    /// Whether a record is wanted.
    pub fn matches(&self, record: &Record) -> bool {
        let fits = |wanted: &Option<String>, own: Option<&String>| {
            wanted.is_none() || wanted.as_ref() == own
        };
        let mentions = |text: &String| {
            let line = serde_json::to_string(record).unwrap_or_default();
            holds_in_any_case(&line, text)
        };
        fits(&self.game, record.game.as_ref())
            && fits(&self.run, Some(&record.run))
            && fits(&self.scope, Some(&record.scope))
            && fits(&self.agent, record.agent.as_ref())
            && fits(&self.kind, Some(&record.kind))
            && self.by.is_none_or(|by| record.decided.by == by)
            && self.why.is_none_or(|why| record.decided.why == Some(why))
            && self.pick.as_ref().is_none_or(|pick| pick.is_in(record))
            && (!self.differs || record.differs_from_the_floor())
            && self.grep.as_ref().is_none_or(mentions)
    }

    /// A quick test for a search, which says no only to a line whose record would not match. Most
    /// lines then need no parsing.
    pub fn quick_test(&self) -> impl Fn(&str) -> bool {
        let names = [&self.game, &self.run, &self.scope, &self.agent, &self.kind];
        let words = [self.by.map(|by| by.to_string()), self.why.map(|why| why.to_string())];
        let all = names.into_iter().chain(&words).flatten().map(String::as_str);
        let all = all.chain(self.differs.then_some("floor"));
        let quoted = Vec::from_iter(all.map(|text| Value::from(text).to_string()));
        // JSON's own punctuation may be spaced in more than one way.
        let text =
            self.grep.as_ref().filter(|text| !text.contains([':', ',', '{', '[', '"', '\\']));
        move |line| {
            // With one of these escapes in it, a line may spell the same text in another way.
            line.contains("\\u")
                || line.contains("\\/")
                || quoted.iter().all(|wanted| line.contains(wanted.as_str()))
                    && text.is_none_or(|text| holds_in_any_case(line, text))
        }
    }
}

/// `text` may be as it is in the JSON, or as it reads.
fn holds_in_any_case(line: &str, text: &str) -> bool {
    let (line, text) = (line.to_lowercase(), text.to_lowercase());
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    // A page lays JSON out with a space after each key, and a line has none.
    [text.replace("\": ", "\":"), escaped, text].iter().any(|text| line.contains(text))
}

impl WantedPick {
    fn is_in(&self, record: &Record) -> bool {
        record.decided.picks.iter().any(|(id, pick)| {
            let answer = self.0.strip_prefix(id).and_then(|rest| rest.strip_prefix('='));
            answer.is_some_and(|answer| pick.is_called(answer)) || pick.is_called(&self.0)
        })
    }
}

impl FromStr for WantedPick {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.is_empty() || text.starts_with('=') || text.ends_with('=') {
            true => Err("give QUESTION=ANSWER, such as tactic=flee, or an answer alone"),
            false => Ok(Self(text.to_owned())),
        }
    }
}

impl TryFrom<String> for WantedPick {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
