use std::net::SocketAddr;

use crate::{BuiltInGame, Inspection};

/// What a server needs beside the config file.
#[derive(Clone, Default)]
#[must_use]
pub struct Settings {
    pub(crate) listen: Option<SocketAddr>,
    pub(crate) owner_token: Option<String>,
    pub(crate) client_keys: Vec<String>,
    pub(crate) games: Vec<BuiltInGame>,
    pub(crate) inspection: Inspection,
}

impl Settings {
    /// The config's address, with no owner token and no client keys.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads `PLAYCALL_OWNER_TOKEN` and `PLAYCALL_CLIENT_KEYS`.
    pub fn from_env() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        Self::new()
            .owner_token(&variable("PLAYCALL_OWNER_TOKEN"))
            .client_keys(variable("PLAYCALL_CLIENT_KEYS").split(','))
    }

    /// Listens here in place of the config's address.
    pub fn listen(self, address: SocketAddr) -> Self {
        Self { listen: Some(address), ..self }
    }

    /// Hosts a game beside the config's.
    pub fn game(mut self, game: BuiltInGame) -> Self {
        self.games.push(game);
        self
    }

    /// Sets what the office and the inspector show, and where their corrections go.
    pub fn inspection(self, inspection: Inspection) -> Self {
        Self { inspection, ..self }
    }

    /// Sets the owner's token. With none, a server on loopback makes one.
    pub fn owner_token(self, token: &str) -> Self {
        Self { owner_token: filled(token), ..self }
    }

    /// Sets the keys of the gateway and the other `/v1` routes.
    pub fn client_keys<'a>(self, keys: impl IntoIterator<Item = &'a str>) -> Self {
        Self { client_keys: keys.into_iter().filter_map(filled).collect(), ..self }
    }
}

fn filled(secret: &str) -> Option<String> {
    Some(secret.trim().to_owned()).filter(|secret| !secret.is_empty())
}

impl std::fmt::Debug for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Settings").field("listen", &self.listen).finish_non_exhaustive()
    }
}
