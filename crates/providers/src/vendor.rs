//! From a provider's settings to its address, key, dialect and price.

use std::num::{NonZeroU64, NonZeroUsize};

use playcall_core::guard::Price;
use playcall_core::money::Usd;
use playcall_core::provider::Profile;
use reqwest::Url;

use crate::dialect::{Anthropic, Dialect, OpenAiChat, Server, SystemOne, WorkersChat};
use crate::http::{Auth, Key, Target, is_loopback};
use crate::{ollama, prices};

pub(crate) type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Whose API a provider speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    /// TypeSafe's Jev.
    TypeSafe,
    /// Cloudflare's Workers AI: Clef, or a chat model.
    WorkersAi,
    /// Ollama.
    Ollama,
    /// Any other System One server.
    SystemOne,
    /// Anthropic's chat models.
    Anthropic,
    /// Any server of OpenAI's chat completions.
    OpenAiChat,
}

/// What a config may say about a provider. Whatever it leaves out is the vendor's default.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "each is the config key of the same name")]
pub struct Settings {
    pub base_url: Option<String>,
    pub model: Option<String>,
    pub key_env: Option<String>,
    pub account_id: Option<String>,
    pub usd_per_million_input: Option<Usd>,
    pub usd_per_million_output: Option<Usd>,
    pub max_output_tokens: Option<NonZeroU64>,
    pub logprobs: Option<bool>,
    pub concurrency: Option<NonZeroUsize>,
    pub may_learn: Option<bool>,
}

struct Defaults {
    url: Option<&'static str>,
    url_env: &'static [&'static str],
    key_env: &'static [&'static str],
    model: Option<&'static str>,
}

/// A provider with everything settled but, for Ollama, its model.
pub(crate) struct Resolved {
    pub(crate) root: Url,
    pub(crate) target: Target,
    pub(crate) dialect: Box<dyn Dialect>,
    pub(crate) model: Option<String>,
    pub(crate) profile: Profile,
    /// What the environment lacks for it to be called.
    pub(crate) lacking: Option<String>,
}

impl Vendor {
    fn defaults(self) -> Defaults {
        let (url, url_env, key_env, model): (_, &[_], &[_], _) = match self {
            Self::TypeSafe => (
                Some("https://api.typesafe.ai"),
                &["TYPESAFE_BASE_URL"],
                &["TYPESAFE_API_KEY"],
                Some("jev-1.14.0"),
            ),
            Self::WorkersAi => (
                Some("https://api.cloudflare.com/client/v4"),
                &["CLOUDFLARE_BASE_URL"],
                &["CLOUDFLARE_API_TOKEN", "CLOUDFLARE_AUTH_TOKEN", "CLOUDFLARE_API_KEY"],
                Some("clef-flash"),
            ),
            Self::Anthropic => (
                Some("https://api.anthropic.com"),
                &["ANTHROPIC_BASE_URL"],
                &["ANTHROPIC_API_KEY"],
                Some("claude-haiku-4-5"),
            ),
            Self::OpenAiChat => {
                (Some("https://api.openai.com"), &["OPENAI_BASE_URL"], &["OPENAI_API_KEY"], None)
            }
            Self::SystemOne => (None, &[], &[], Some("jev-latest")),
            Self::Ollama => (None, &[], &[], None),
        };
        Defaults { url, url_env, key_env, model }
    }

    /// The error is a mistake in the settings. What the environment lacks is no error, since the
    /// floor can play without it.
    pub(crate) fn resolve(self, settings: &Settings, env: Environment) -> Result<Resolved, String> {
        let defaults = self.defaults();
        let given_url = settings
            .base_url
            .clone()
            .or_else(|| defaults.url_env.iter().find_map(|name| env(name)));
        let url = match (given_url.as_deref().or(defaults.url), self) {
            (Some(url), _) => url.to_owned(),
            (None, Self::Ollama) => ollama::host(&env("OLLAMA_HOST").unwrap_or_default()),
            (None, _) => return Err("`base_url` is missing".to_owned()),
        };
        let root = parse_root(&url)?;

        let model = settings.model.clone().filter(|model| !model.trim().is_empty());
        let model =
            model.or_else(|| env("TYPESAFE_DEFAULT_MODEL").filter(|_| self == Self::TypeSafe));
        let mut model = model.or(defaults.model.map(str::to_owned));
        if model.is_none() && self != Self::Ollama {
            return Err("`model` is missing".to_owned());
        }
        let key_is_optional =
            settings.key_env.is_none() && self == Self::OpenAiChat && given_url.is_some();
        let key = Key::find(settings.key_env.as_deref(), defaults.key_env, env)?;
        let mut lacking = key.as_ref().err().cloned().filter(|_| !key_is_optional);
        let key = key.ok().flatten();
        if key.is_some() && root.scheme() == "http" && !is_loopback(&root) {
            tracing::warn!("the key for {root} travels unencrypted; use https");
        }

        let cap = settings.max_output_tokens.map(u64::from);
        let system_one =
            |server| (vec!["v1", "systemone"], Box::new(SystemOne(server)) as Box<dyn Dialect>);
        let account = settings.account_id.clone().or_else(|| env("CLOUDFLARE_ACCOUNT_ID"));
        let full_name = model.as_deref().map(workers_name).unwrap_or_default();
        let (path, dialect): (Vec<&str>, Box<dyn Dialect>) = match self {
            Self::TypeSafe => system_one(Server::TypeSafe),
            Self::Ollama => system_one(Server::Ollama),
            Self::SystemOne => system_one(Server::Other),
            Self::Anthropic => (vec!["v1", "messages"], Box::new(Anthropic { cap })),
            Self::OpenAiChat => {
                let at_openai = root.host_str() == Some("api.openai.com");
                (
                    vec!["v1", "chat", "completions"],
                    Box::new(OpenAiChat::new(settings.logprobs, at_openai, cap)),
                )
            }
            Self::WorkersAi => {
                if account.is_none() {
                    lacking.get_or_insert(
                        "set CLOUDFLARE_ACCOUNT_ID, or `account_id` in the config".to_owned(),
                    );
                }
                let run = ["accounts", account.as_deref().unwrap_or_default(), "ai", "run"];
                let path = run.into_iter().chain(full_name.split('/')).collect();
                match full_name
                    .strip_prefix("@cf/cloudflare/")
                    .filter(|name| name.starts_with("clef"))
                {
                    Some(short) => {
                        model = Some(short.to_owned());
                        (path, Box::new(SystemOne(Server::WorkersAi)))
                    }
                    None => (path, Box::new(WorkersChat::new(cap))),
                }
            }
        };

        let name = model.clone().unwrap_or_default();
        let profile =
            self.profile(settings, &name, is_loopback(&root) && key.is_none(), dialect.is_chat());
        let profile = profile.address(root.as_str());
        let auth = if self == Self::Anthropic { Auth::Anthropic } else { Auth::Bearer };
        let target = Target { url: below(&root, &path), key, auth, vendor: self };
        Ok(Resolved { root, target, dialect, model, profile, lacking })
    }

    fn profile(
        self,
        settings: &Settings,
        model: &str,
        keyless_here: bool,
        is_chat: bool,
    ) -> Profile {
        let may_be_own_server = matches!(self, Self::SystemOne | Self::OpenAiChat) && keyless_here;
        let is_own_server = self == Self::Ollama && !model.ends_with("cloud") || may_be_own_server;
        let free = Price::per_million(Usd::ZERO, Usd::ZERO);
        let is_unpriced = settings
            .usd_per_million_input
            .or(settings.usd_per_million_output)
            .is_none_or(|usd| usd == Usd::ZERO);
        let listed = if is_own_server && is_unpriced {
            free
        } else {
            prices::of(model, self == Self::WorkersAi)
        };
        let (input, output) = (settings.usd_per_million_input, settings.usd_per_million_output);
        // Decision models write no text, so whoever states a price for input has stated it all.
        let price =
            listed.overridden(input, output.or(input.filter(|_| !is_chat).map(|_| Usd::ZERO)));
        if !is_own_server && input.is_none() && !prices::is_listed(model) {
            tracing::warn!(
                "{model:?} has no known price, so it counts as $1 in and $5 out a million tokens; \
                 set `usd_per_million_input` and `usd_per_million_output`"
            );
        }

        let profile = match is_own_server && price.is_free() {
            true => Profile::local(model),
            false => Profile::hosted(model).price(price),
        };
        let open_weights = self == Self::Ollama || playcall_core::provider::is_open_weight(model);
        let profile = profile.may_learn(settings.may_learn.unwrap_or(open_weights));
        settings.concurrency.into_iter().map(usize::from).fold(profile, Profile::concurrency)
    }
}

fn workers_name(model: &str) -> String {
    if model.starts_with('@') { model.to_owned() } else { format!("@cf/cloudflare/{model}") }
}

/// The URL is not repeated in an error, in case a key was pasted into it.
fn parse_root(text: &str) -> Result<Url, String> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("`base_url` must be a URL that starts with http:// or https://")?;
    match url.username().is_empty() && url.password().is_none() && url.query().is_none() {
        true => Ok(url),
        false => Err("`base_url` may hold no login or query; keys come from `key_env`".to_owned()),
    }
}

/// `path` under `root`. People paste the `/v1`, or the whole endpoint, so neither is doubled.
pub(crate) fn below(root: &Url, path: &[&str]) -> Url {
    let (mut url, given) = (root.clone(), root.path().trim_end_matches('/'));
    let rest = match path {
        ["v1", rest @ ..] if given.ends_with(&format!("/{}", rest.join("/"))) => &[],
        ["v1", rest @ ..] if given.ends_with("/v1") => rest,
        _ => path,
    };
    if let Ok(mut segments) = url.path_segments_mut() {
        segments.pop_if_empty().extend(rest);
    }
    url
}
