//! From providers' names to the providers that serve each use.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use playcall_core::decision::Use;
use playcall_core::dispatch::{Chain, ProviderId, Routes};
use playcall_core::provider::Provider;

use super::auto::Auto;
use super::providers::{Kind, ProviderKeys};
use super::{Config, understudy};

pub(super) const AUTO: &str = "auto";
const NONE: &str = "none";
pub(super) const EMBEDDED: &str = "embedded";

impl Config {
    /// Finds a table that makes no sense, a name that means nothing, or fallbacks that go round.
    pub(super) fn check_providers(&self) -> Result<(), String> {
        let keys = &self.keys;
        for name in keys.providers.keys() {
            if [AUTO, NONE].contains(&name.as_str()) {
                return Err(format!("providers.{name}: this name is taken; choose another"));
            }
        }
        let mut names = keys.providers.keys().chain(&keys.provider).chain(keys.uses.values());
        names.try_for_each(|name| self.chain(name).map(drop))
    }

    /// A provider's name, then its fallback's, and so on.
    fn chain(&self, first: &str) -> Result<Vec<String>, String> {
        let (mut chain, mut next) = (Vec::new(), Some(first.to_owned()));
        while let Some(name) = next.take().filter(|name| name != NONE) {
            if chain.contains(&name) {
                return Err(format!("providers.{name}: its fallbacks lead back to it"));
            }
            if name != AUTO {
                next = self.lookup(&name)?.1.fallback;
            }
            chain.push(name);
        }
        let is_understudy =
            |name: &&String| self.lookup(name).is_ok_and(|(kind, _)| kind == Kind::Understudy);
        match chain.iter().filter(is_understudy).nth(1) {
            Some(name) => Err(format!(
                "providers.{name}: another understudy comes before it; train one from both's rows"
            )),
            None => Ok(chain),
        }
    }

    /// `NAME:MODEL` is that provider with another model, at that model's list price.
    pub(super) fn lookup(&self, name: &str) -> Result<(Kind, ProviderKeys), String> {
        let table = self.keys.providers.get(name);
        if let Some(keys) = understudy::named_by_file(name).filter(|_| table.is_none()) {
            return Ok((Kind::Understudy, keys));
        }
        if let Some((name, model)) = name.split_once(':').filter(|_| table.is_none()) {
            return self.lookup(name).map(|(kind, keys)| (kind, keys.with_model(model)));
        }
        let keys = table.cloned().unwrap_or_default();
        let Some(kind) = keys.kind.or_else(|| Kind::named(name)) else {
            let own = self.keys.providers.keys().filter(|own| Kind::named(own).is_none());
            let known: Vec<&str> =
                own.map(String::as_str).chain([AUTO, NONE, Kind::NAMES]).collect();
            return Err(match table {
                Some(_) => {
                    format!("providers.{name}: `kind` is missing; use one of {}", Kind::NAMES)
                }
                None => format!("unknown provider {name:?}; use one of {}", known.join(", ")),
            });
        };
        match keys.misplaced(kind) {
            Some(key) => Err(format!("providers.{name}: `{key}` does not apply to its kind")),
            None => Ok((kind, keys)),
        }
    }

    /// Every provider that the owner could switch to, and each with its other priced models.
    fn on_offer(&self) -> BTreeSet<String> {
        let own =
            self.keys.providers.keys().chain(&self.keys.provider).chain(self.keys.uses.values());
        let names =
            own.map(String::as_str).chain([AUTO, NONE, EMBEDDED, "workers-ai", "anthropic"]);
        let with_models = |name: &str| {
            let models = self.lookup(name).map_or(&[][..], |(kind, _)| kind.priced_models());
            Vec::from_iter(
                models.iter().map(|model| format!("{name}:{model}")).chain([name.to_owned()]),
            )
        };
        names.flat_map(with_models).collect()
    }

    /// The providers in use, and if `switchable` those on offer. None of them is opened yet.
    pub(crate) fn routes(&self, switchable: bool) -> Result<Routes, String> {
        let mut maker = Maker {
            config: self,
            routes: Routes::default(),
            made: HashMap::new(),
            #[cfg(feature = "http")]
            network: Arc::default(),
        };
        for used_for in Use::ALL {
            let chain = maker.chain(self.provider_for(*used_for))?;
            maker.routes.serve(*used_for, chain);
        }
        for name in if switchable { self.on_offer() } else { BTreeSet::new() } {
            // One that this build or preset cannot make is simply not on offer.
            if let Ok(chain) = maker.chain(&name) {
                maker.routes.offer(name, chain);
            }
        }
        Ok(maker.routes)
    }
}

type Made = Result<Arc<dyn Provider>, String>;

/// Makes each provider once, however many uses and fallbacks name it.
struct Maker<'a> {
    config: &'a Config,
    routes: Routes,
    made: HashMap<String, Arc<dyn Provider>>,
    #[cfg(feature = "http")]
    network: Arc<playcall_providers::Network>,
}

impl Maker<'_> {
    fn chain(&mut self, first: &str) -> Result<Chain, String> {
        self.config.chain(first)?.iter().filter_map(|name| self.route(name).transpose()).collect()
    }

    fn route(&mut self, name: &str) -> Result<Option<ProviderId>, String> {
        if let Some(id) = self.routes.find(name) {
            return Ok(Some(id));
        }
        if name != AUTO {
            let provider = self.provider(name)?;
            return Ok(Some(self.routes.add(name, provider)));
        }
        let config = self.config;
        let has_folder =
            config.keys.providers.get(EMBEDDED).is_some_and(|keys| keys.path.is_some());
        let can_embed = cfg!(feature = "embedded") && (has_folder || !config.is_shipped());
        match (self.free_ollama(), can_embed) {
            (Some(ollama), _) => {
                let embedded = can_embed.then(|| self.provider(EMBEDDED)).transpose()?;
                Ok(Some(self.routes.add(AUTO, Arc::new(Auto::new(ollama, embedded)))))
            }
            (None, true) => self.route(EMBEDDED),
            (None, false) => Ok(None),
        }
    }

    fn provider(&mut self, name: &str) -> Made {
        if let Some(provider) = self.made.get(name) {
            return Ok(provider.clone());
        }
        let made = match self.config.lookup(name)? {
            (Kind::Embedded, keys) => self.embedded(keys),
            (Kind::Understudy, keys) => understudy::open(keys),
            _ if self.config.is_shipped() => Err("the shipped preset uses no network".to_owned()),
            (kind, keys) => self.remote(kind, keys),
        };
        let provider = made.map_err(|problem| format!("providers.{name}: {problem}"))?;
        self.made.insert(name.to_owned(), provider.clone());
        Ok(provider)
    }

    #[cfg(feature = "embedded")]
    fn embedded(&self, keys: ProviderKeys) -> Made {
        if self.config.is_shipped() && keys.path.is_none() {
            return Err("the shipped preset downloads nothing, so it needs `path`".to_owned());
        }
        let threads = keys.threads.or(self.config.default_threads);
        Ok(Arc::new(playcall_embedded::Embedded::new(keys.path, threads)))
    }

    #[cfg(not(feature = "embedded"))]
    fn embedded(&self, _: ProviderKeys) -> Made {
        Err("this build lacks playcall's `embedded` feature".to_owned())
    }

    #[cfg(feature = "http")]
    fn remote(&self, kind: Kind, keys: ProviderKeys) -> Made {
        Ok(Arc::new(keys.remote(kind, self.network.clone())?))
    }

    #[cfg(not(feature = "http"))]
    fn remote(&self, _: Kind, _: ProviderKeys) -> Made {
        Err("this build lacks playcall's `http` feature".to_owned())
    }

    /// `auto` names no provider, so it may neither spend nor send a state off this computer.
    #[cfg(feature = "http")]
    fn free_ollama(&self) -> Option<Arc<dyn Provider>> {
        let (kind, keys) =
            self.config.lookup("ollama").ok().filter(|_| !self.config.is_shipped())?;
        let ollama = keys.remote(kind, self.network.clone()).ok()?;
        let is_free = kind == Kind::Ollama && ollama.profile().paid().is_none();
        (is_free && ollama.is_on_this_computer()).then(|| Arc::new(ollama) as _)
    }

    #[cfg(not(feature = "http"))]
    fn free_ollama(&self) -> Option<Arc<dyn Provider>> {
        None
    }
}
