//! What the owner can change while the server runs.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::{Request, State};
use playcall::guides::Trial;
use playcall::{Config, Engine, Use, Value, json};
use serde::Deserialize;

use super::{blocking, read_form};
use crate::http::Refusal;
use crate::server::App;

#[derive(Default)]
pub(crate) struct Controls {
    /// The providers that stand in place of the config's.
    brains: BTreeMap<Use, String>,
    /// Whether every guide is kept from speaking.
    pub(crate) silenced: bool,
}

impl Controls {
    pub(crate) fn provider<'a>(&'a self, used_for: Use, config: &'a Config) -> &'a str {
        self.brains.get(&used_for).map_or(config.provider_for(used_for), String::as_str)
    }

    pub(crate) fn steer(&self, scope: &Engine) {
        // Each name was checked when it was set.
        self.brains
            .iter()
            .for_each(|(used_for, name)| _ = scope.set_provider(*used_for, Some(name)));
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Change {
    stopped: Option<bool>,
    silenced: Option<bool>,
    brains: BTreeMap<Use, String>,
    limits: BTreeMap<String, f64>,
}

pub(super) async fn change(State(shared): App, request: Request) -> Result<Json<Value>, Refusal> {
    let Change { stopped, silenced, brains, limits } = read_form(request).await?;
    blocking(move || {
        let engine = &shared.engine;
        stopped.map(|stopped| engine.stop_spending(stopped)).transpose()?;
        limits.iter().try_for_each(|(guard, limit)| engine.set_limit(guard, *limit))?;
        for (used_for, name) in brains {
            let name = Trial::provider_of(&name).unwrap_or(&name);
            let mut scopes = std::iter::once(engine).chain(shared.gateway.scopes());
            scopes.try_for_each(|scope| scope.set_provider(used_for, Some(name)))?;
            engine.status_for(used_for);
            shared
                .controls
                .send_modify(|controls| _ = controls.brains.insert(used_for, name.to_owned()));
        }
        shared
            .controls
            .send_modify(|controls| controls.silenced = silenced.unwrap_or(controls.silenced));
        Ok(Json(json!({"ok": true})))
    })
    .await
}
