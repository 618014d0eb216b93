//! An understudy in a config, and whose answers the config lets one learn.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use playcall_core::provider::{AtOnce, Call, Failure, Guess, Profile, Provider, Status};
use playcall_understudy::{Lessons, Understudy};

use super::Config;
use super::providers::{Kind, ProviderKeys};
use crate::{Questions, Value};

const DEFAULT_AUDIT: f64 = 0.02;
/// Far more than training makes, so that a wrong path is not read whole.
const MOST_BYTES: u64 = 64 * 1024 * 1024;

/// A provider's name that ends in `.understudy` is the file of one.
pub(super) fn named_by_file(name: &str) -> Option<ProviderKeys> {
    let mut keys = ProviderKeys::default();
    (keys.kind, keys.path) = (Some(Kind::Understudy), Some(name.into()));
    name.ends_with(".understudy").then_some(keys)
}

/// A file that cannot be used is no error of the config's: the game must still start.
pub(super) fn open(keys: ProviderKeys) -> Result<Arc<dyn Provider>, String> {
    let path = keys.path.ok_or("`path` is missing; `playcall train` makes the file")?;
    let audit =
        Some(keys.audit.unwrap_or(DEFAULT_AUDIT)).filter(|share| (0.0..=1.0).contains(share));
    let audit = audit.ok_or("`audit` is a share from 0 to 1")?;
    let loaded = read(&path)
        .map_err(|cause| format!("cannot use the understudy {}: {cause}", path.display()));
    Ok(Arc::new(Configured {
        loaded: loaded.inspect_err(|problem| tracing::warn!("{problem}")),
        audit,
    }))
}

fn read(path: &Path) -> Result<Understudy, Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(Understudy::from_bytes(&bytes)?)
}

struct Configured {
    loaded: Result<Understudy, String>,
    audit: f64,
}

impl Provider for Configured {
    fn profile(&self) -> Profile {
        self.loaded.as_ref().map_or(Profile::local("understudy"), Provider::profile)
    }

    fn status(&self) -> Status {
        self.loaded.clone().map_or_else(Status::Unavailable, |_| Status::Ready)
    }

    fn start(&self, call: Call) {
        match &self.loaded {
            Ok(understudy) => understudy.start(call),
            Err(problem) => call.finish(Err(Failure::denied(problem))),
        }
    }

    fn at_once(&self) -> Option<&dyn AtOnce> {
        Some(self)
    }
}

impl AtOnce for Configured {
    fn guess(&self, questions: &Questions, state: &Value) -> Guess {
        self.loaded.as_ref().map(|understudy| understudy.guess(questions, state)).unwrap_or_else(
            |problem| {
                let mut guess = Guess::new("understudy".into());
                guess.abstain(problem.clone());
                guess
            },
        )
    }

    fn audited_share(&self) -> f64 {
        self.audit
    }
}

impl Config {
    /// Empty lessons for an understudy, under this config's sanitizer and its providers'
    /// `may_learn`.
    pub fn lessons(&self) -> Lessons {
        let permitted = |(name, keys): (&String, &ProviderKeys)| {
            let usual = self.lookup(name).ok()?.0.priced_models().first().copied();
            let model = keys.model.as_deref().or(usual).map(|model| family(model).to_owned());
            (keys.may_learn == Some(true)).then(|| (name.clone(), model))
        };
        let permitted: Vec<_> = self.keys.providers.iter().filter_map(permitted).collect();
        // A name alone would not do: it may have stood for another vendor when the row was made.
        let permission = move |provider: Option<&str>, model: &str| {
            permitted.iter().any(|(name, own)| {
                let is_its_model = own.as_ref().map(|own| own == family(model));
                provider.is_none_or(|provider| provider == name)
                    && is_its_model.unwrap_or(provider.is_some())
            })
        };
        Lessons::new(self.keys.sanitize.clone(), Box::new(permission))
    }
}

/// `jev` for both `jev-latest` and `jev-1.13.0`, since a reply names the exact model.
fn family(model: &str) -> &str {
    model.rsplit('/').next().and_then(|name| name.split(['-', ':']).next()).unwrap_or(model)
}
