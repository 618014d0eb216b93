use playcall_core::scope::{Pace, Privacy};

/// What sets a scope apart from its engine. A name alone converts into this.
#[derive(Clone, Debug)]
#[must_use]
pub struct ScopeSettings {
    pub(super) name: String,
    pub(super) game: Option<String>,
    pub(super) seed: Option<u64>,
    /// Unless it is the engine's.
    pub(super) pace: Option<Option<Pace>>,
    pub(super) privacy: Privacy,
    pub(super) is_live: bool,
}

impl ScopeSettings {
    /// A scope with the engine's settings. The name goes into history and into every draw.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            game: None,
            seed: None,
            pace: None,
            privacy: Privacy::default(),
            is_live: false,
        }
    }

    /// Sets the game's name in history.
    pub fn game(self, name: impl Into<String>) -> Self {
        Self { game: Some(name.into()), ..self }
    }

    /// Sets the seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Limits how often it may ask.
    pub fn pace(self, pace: Pace) -> Self {
        Self { pace: Some(Some(pace)), ..self }
    }

    /// Lifts the pace that the config sets for every scope.
    pub fn unpaced(self) -> Self {
        Self { pace: Some(None), ..self }
    }

    /// Whether history keeps the bodies of its requests, as it does by default.
    pub fn record(mut self, record: bool) -> Self {
        self.privacy.unrecorded = !record;
        self
    }

    /// Leaves it out of recordings and replays, as for a lobby beside the match.
    pub fn live(self) -> Self {
        Self { is_live: true, ..self }
    }

    /// Has the sanitizer also drop keys called `text`, for states that strangers write.
    pub fn without_text(mut self) -> Self {
        self.privacy.drops_text = true;
        self
    }
}

impl From<&str> for ScopeSettings {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for ScopeSettings {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}
