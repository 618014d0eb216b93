//! One HTTP exchange with a vendor, and the thread that carries them all.

mod errors;
mod key;
mod network;

pub(crate) use errors::Rejection;
pub(crate) use key::Key;
pub use network::Network;
pub(crate) use network::{Clients, is_loopback};

use std::error::Error;

use playcall_core::provider::Failure;
use reqwest::header::CONTENT_TYPE;
use reqwest::{Response, Url};
use serde_json::Value;

use crate::Vendor;

/// A score's legend echoes the request, so a reply can be a few times the largest of those.
const LARGEST_REPLY: usize = 2 * 1024 * 1024;

#[derive(Clone, Copy)]
pub(crate) enum Auth {
    Bearer,
    Anthropic,
}

/// Where a provider's calls go.
pub(crate) struct Target {
    pub(crate) url: Url,
    pub(crate) key: Option<Key>,
    pub(crate) auth: Auth,
    pub(crate) vendor: Vendor,
}

impl Target {
    pub(crate) async fn post(&self, clients: &Clients, body: Vec<u8>) -> Result<Value, Rejection> {
        let client = clients.to(&self.url).await.map_err(Failure::denied)?;
        let request =
            client.post(self.url.clone()).header(CONTENT_TYPE, "application/json").body(body);
        let request = match (&self.key, self.auth) {
            (None, _) => request,
            (Some(key), Auth::Bearer) => request.bearer_auth(key.expose()),
            (Some(key), Auth::Anthropic) => {
                request.header("x-api-key", key.header()).header("anthropic-version", "2026-10-21")
            }
        };
        let response = request.send().await.map_err(|error| self.unsent(&error))?;
        let (status, headers) = (response.status(), response.headers().clone());
        let bytes = match read_body(response).await {
            Err(cause) if status.is_success() => {
                return Err(Failure::lost(self.says(&cause)).into());
            }
            read => read.unwrap_or_default(),
        };
        let text = String::from_utf8_lossy(&bytes);
        let text = self.key.as_ref().map_or(text.to_string(), |key| key.scrub_reply(&text));
        match serde_json::from_str::<Value>(&text) {
            Ok(reply) if status.is_success() && !errors::reports_failure(&reply) => Ok(reply),
            Err(_) if status.is_success() => {
                Err(Failure::lost(self.says("the reply is not JSON")).into())
            }
            parsed => Err(errors::classify(self, status, &headers, &parsed.unwrap_or(text.into()))),
        }
    }

    fn unsent(&self, error: &reqwest::Error) -> Failure {
        let cause = root_cause(error);
        if error.is_connect() {
            Failure::transient(
                self.says(&format!("{cause}; check `base_url`, and that the server is up")),
            )
        } else {
            Failure::lost(self.says(&cause))
        }
    }

    /// A message about this target, with the key taken out.
    fn says(&self, what: &str) -> String {
        format!("{}: {}", self.url.authority(), self.scrub(what))
    }

    fn scrub(&self, text: &str) -> String {
        self.key.as_ref().map_or(text.to_owned(), |key| key.scrub(text))
    }
}

pub(crate) async fn read_body(mut response: Response) -> Result<Vec<u8>, String> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| root_cause(&error))? {
        if body.len() + chunk.len() > LARGEST_REPLY {
            return Err(format!("the reply is larger than {LARGEST_REPLY} bytes"));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

fn root_cause(error: &dyn Error) -> String {
    std::iter::successors(Some(error), |error| (*error).source())
        .last()
        .unwrap_or(error)
        .to_string()
}
