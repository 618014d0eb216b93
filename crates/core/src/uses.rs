use std::fmt;

use serde::{Deserialize, Serialize};

/// What a model is used for. Each use can have a provider of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Use {
    /// A game's own decisions.
    Decide,
    /// A bot's choice of goal.
    Goals,
    /// What companions do and say.
    Guides,
    /// Reviewing players' chat.
    Chat,
}

impl Use {
    /// Every use.
    pub const ALL: &[Self] = &[Self::Decide, Self::Goals, Self::Guides, Self::Chat];
}

impl fmt::Display for Use {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
