use playcall::hosting::GameKeys;

/// A game whose files are part of the program. A `[games]` table of its name replaces its settings,
/// and with a `dir` its files.
#[derive(Clone, Debug)]
#[must_use]
pub struct BuiltInGame {
    pub(crate) name: String,
    pub(super) game_json: String,
    pub(super) agents_json: Option<String>,
    keys: GameKeys,
}

impl BuiltInGame {
    /// A game with this name and this text for its `game.json`.
    pub fn new(name: impl Into<String>, game_json: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            game_json: game_json.into(),
            agents_json: None,
            keys: GameKeys::default(),
        }
    }

    /// Sets the text of its `agents.json`.
    pub fn agents(self, agents_json: impl Into<String>) -> Self {
        Self { agents_json: Some(agents_json.into()), ..self }
    }

    /// Sets what a `[games]` table would.
    pub fn keys(self, keys: GameKeys) -> Self {
        Self { keys, ..self }
    }

    /// Its own `servers` stay, since the program may depend on them.
    pub(super) fn keys_under(&self, configured: Option<&GameKeys>) -> GameKeys {
        let mut keys = configured.unwrap_or(&self.keys).clone();
        keys.servers = self.keys.servers.clone().into_iter().chain(keys.servers).collect();
        keys
    }
}
