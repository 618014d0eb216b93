//! The shape of `playcall.toml`.

use std::collections::BTreeMap;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use playcall_core::decision::Use;
use playcall_core::sanitize::Sanitizer;
use playcall_core::scope::Pace;
use serde::Deserialize;

use super::providers::ProviderKeys;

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

impl Keys {
    /// Makes relative paths mean the same from any working folder.
    pub(super) fn anchor_paths(&mut self, folder: &Path) {
        let history = match &mut self.history {
            Some(History::At(path)) => Some(path),
            _ => None,
        };
        let models = self.providers.values_mut().filter_map(|provider| provider.path.as_mut());
        history.into_iter().chain(models).for_each(|path| *path = folder.join(&*path));
    }
}

pub(super) type Threads = Option<NonZeroUsize>;
