//! From providers' names to providers.

use std::path::PathBuf;
use std::sync::Arc;

use playcall_core::decision::Use;
use playcall_core::dispatch::{ProviderId, Routes};
use playcall_core::provider::Provider;
use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::Config;
use super::file::Threads;

const AUTO: &str = "auto";
const NONE: &str = "none";
pub(super) const EMBEDDED: &str = "embedded";

/// One `[providers.NAME]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ProviderKeys {
    kind: Option<Kind>,
    pub(super) path: Option<PathBuf>,
    threads: Threads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Embedded,
}

impl Kind {
    fn named(name: &str) -> Option<Self> {
        let name: serde::de::value::StrDeserializer<serde::de::value::Error> =
            name.into_deserializer();
        Self::deserialize(name).ok()
    }
}

impl Config {
    /// Finds a provider table with no kind, or a name that means nothing.
    pub(super) fn check_providers(&self) -> Result<(), String> {
        let keys = &self.keys;
        for name in keys.providers.keys() {
            if [AUTO, NONE].contains(&name.as_str()) {
                return Err(format!("providers.{name}: this name is taken; choose another"));
            }
            self.lookup(name)?;
        }
        let named = keys.provider.iter().chain(keys.uses.values());
        named
            .filter(|name| ![AUTO, NONE].contains(&name.as_str()))
            .try_for_each(|name| self.lookup(name).map(drop))
    }

    fn lookup(&self, name: &str) -> Result<(Kind, ProviderKeys), String> {
        let table = self.keys.providers.get(name);
        match table.and_then(|keys| keys.kind).or_else(|| Kind::named(name)) {
            Some(kind) => Ok((kind, table.cloned().unwrap_or_default())),
            None if table.is_some() => Err(format!("providers.{name}: `kind` is missing")),
            None => {
                let own = self.keys.providers.keys().filter(|own| Kind::named(own).is_none());
                let known: Vec<&str> =
                    own.map(String::as_str).chain([AUTO, EMBEDDED, NONE]).collect();
                Err(format!("unknown provider {name:?}; use one of {}", known.join(", ")))
            }
        }
    }

    /// The providers in use. None of them is opened yet.
    pub(crate) fn routes(&self) -> Result<Routes, String> {
        let mut routes = Routes::default();
        for used_for in Use::ALL {
            let named = self.keys.uses.get(used_for).or(self.keys.provider.as_ref());
            let chain = self.chain(named.map_or(AUTO, String::as_str), &mut routes)?;
            routes.serve(*used_for, chain);
        }
        Ok(routes)
    }

    fn chain(&self, name: &str, routes: &mut Routes) -> Result<Vec<ProviderId>, String> {
        let name = match name {
            NONE => return Ok(Vec::new()),
            AUTO if self.can_run_embedded() => EMBEDDED,
            AUTO => return Ok(Vec::new()),
            name => name,
        };
        if let Some(id) = routes.find(name) {
            return Ok(vec![id]);
        }
        let provider = match self.lookup(name)? {
            (Kind::Embedded, keys) => self.embedded(keys)?,
        };
        Ok(vec![routes.add(name, provider)])
    }

    fn can_run_embedded(&self) -> bool {
        let has_folder = self.keys.providers.get(EMBEDDED).is_some_and(|keys| keys.path.is_some());
        cfg!(feature = "embedded") && (has_folder || !self.is_shipped())
    }

    #[cfg(feature = "embedded")]
    fn embedded(&self, keys: ProviderKeys) -> Result<Arc<dyn Provider>, String> {
        if self.is_shipped() && keys.path.is_none() {
            return Err(
                "the shipped preset downloads nothing, so the embedded model needs `path`".into()
            );
        }
        let threads = keys.threads.or(self.default_threads);
        Ok(Arc::new(playcall_embedded::Embedded::new(keys.path, threads)))
    }

    #[cfg(not(feature = "embedded"))]
    fn embedded(&self, _: ProviderKeys) -> Result<Arc<dyn Provider>, String> {
        Err("this build has no embedded model; turn on playcall's `embedded` feature".to_owned())
    }
}
