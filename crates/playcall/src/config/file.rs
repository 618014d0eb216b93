//! The shape of `playcall.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use playcall_core::decision::Use;
use playcall_core::money::Usd;
use playcall_core::sanitize::Sanitizer;
use playcall_core::scope::Pace;
use serde::Deserialize;

use super::guards::GuardKeys;
use super::hosting::{GameKeys, ServerKeys};
use super::providers::ProviderKeys;

const BACKSLASHES: &str = "write a Windows path with / or in single quotes";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Keys {
    pub(crate) preset: Option<Preset>,
    pub(crate) provider: Option<String>,
    pub(crate) history: Option<History>,
    pub(crate) game: Option<String>,
    pub(crate) seed: u64,
    pub(crate) uses: BTreeMap<Use, String>,
    pub(crate) providers: BTreeMap<String, ProviderKeys>,
    pub(crate) guards: GuardKeys,
    pub(crate) games: BTreeMap<String, GameKeys>,
    pub(crate) server: ServerKeys,
    pub(crate) asks: Asks,
    pub(crate) pace: Option<Pace>,
    pub(crate) sanitize: Sanitizer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Preset {
    Shipped,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "history is a path in quotes, or false")]
pub(crate) enum History {
    Kept(bool),
    At(PathBuf),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Asks {
    pub(crate) deadline_ms: Option<NonZeroU64>,
    pub(crate) queue: usize,
    pub(crate) shuffle: bool,
}

impl Default for Asks {
    fn default() -> Self {
        Self { deadline_ms: None, queue: 256, shuffle: false }
    }
}

/// Money as a config writes it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Dollars(pub(super) Usd);

impl TryFrom<f64> for Dollars {
    type Error = &'static str;

    fn try_from(dollars: f64) -> Result<Self, Self::Error> {
        let amount = Usd::from_dollars(dollars).filter(|_| dollars.is_finite());
        amount.map(Self).ok_or("must be a number of dollars from 0 up")
    }
}

impl Keys {
    /// An error names its line and key. It never quotes the line, where a key may have been pasted.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut keys: Self = toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let number = before.matches('\n').count() + 1;
            let line = text.lines().nth(number - 1).unwrap_or_default().trim();
            let sound = before.rsplit('\n').next().unwrap_or_default();
            let key =
                sound.split_once('=').map_or(String::new(), |(key, _)| format!("{}: ", key.trim()));
            let advice = advice(line, error.message()).map(|advice| format!("; {advice}"));
            format!("line {number}: {key}{}{}", error.message(), advice.unwrap_or_default())
        })?;
        let has_control = |path: &&mut PathBuf| path.to_string_lossy().contains(char::is_control);
        if let Some(path) = keys.paths().find(has_control) {
            return Err(format!("the path {path:?} has a control character; {BACKSLASHES}"));
        }
        Ok(keys)
    }

    /// Makes relative paths mean the same from any working folder.
    pub(super) fn anchor_paths(&mut self, folder: &Path) {
        let fallbacks = self.providers.values().filter_map(|provider| provider.fallback.clone());
        for name in Vec::from_iter(
            fallbacks.chain(self.provider.clone()).chain(self.uses.values().cloned()),
        ) {
            if let Some(keys) = super::understudy::named_by_file(&name) {
                self.providers.entry(name).or_insert(keys);
            }
        }
        for path in self.paths() {
            let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
            *path = in_home.map_or_else(|| folder.join(&*path), |(rest, home)| home.join(rest));
        }
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let history = match &mut self.history {
            Some(History::At(path)) => Some(path),
            _ => None,
        };
        let models = self.providers.values_mut().filter_map(|provider| provider.path.as_mut());
        let games =
            self.games.values_mut().flat_map(|game| game.dir.iter_mut().chain(&mut game.questions));
        history.into_iter().chain(models).chain(games)
    }
}

/// The cure for a common mistake that TOML's own message does not explain.
fn advice(line: &str, message: &str) -> Option<&'static str> {
    let is_unknown = |name: &&str| message.starts_with(&format!("unknown field `{name}`"));
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    if ["api_key", "key", "token"].iter().any(is_unknown) {
        Some("keys go in the environment, in the variable that `key_env` names")
    } else if line.starts_with("[provider.") {
        Some("a provider's table is [providers.NAME]")
    } else if value.starts_with('"') && value.contains('\\') {
        Some(BACKSLASHES)
    } else if value.starts_with(char::is_alphabetic) && message.starts_with("invalid float") {
        Some("put text in quotes")
    } else {
        None
    }
}
