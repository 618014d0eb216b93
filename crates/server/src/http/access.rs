//! Who may come in: the owner, clients with keys, and no other site's pages.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use playcall::hosting::ServerKeys;

use super::Refusal;
use crate::Settings;
use crate::secret::{self, Fingerprint};
use crate::server::App;

const SHORTEST_TOKEN: usize = 16;

pub(crate) struct Access {
    owner: Fingerprint,
    pub(crate) made_token: Option<String>,
    clients: Vec<Fingerprint>,
    /// Whether other computers can reach the server.
    pub(crate) is_public: bool,
}

/// Which of the client keys a request came with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Client(pub(crate) usize);

impl Access {
    pub(crate) fn new(
        settings: Settings,
        listen: SocketAddr,
        keys: &ServerKeys,
    ) -> Result<Self, String> {
        let is_public = !listen.ip().to_canonical().is_loopback() || keys.behind_proxy;
        if is_public && settings.owner_token.as_ref().map_or(0, String::len) < SHORTEST_TOKEN {
            return Err(format!(
                "other computers can reach this server, so set PLAYCALL_OWNER_TOKEN to random text \
                 of {SHORTEST_TOKEN} characters or more"
            ));
        }
        let token = settings.owner_token.clone().unwrap_or_else(|| secret::make(32));
        Ok(Self {
            owner: Fingerprint::of(&token),
            made_token: settings.owner_token.is_none().then_some(token),
            clients: settings.client_keys.iter().map(|key| Fingerprint::of(key)).collect(),
            is_public,
        })
    }

    /// With no keys, everyone on this computer is one client.
    pub(crate) fn client_count(&self) -> usize {
        self.clients.len().max(1)
    }

    pub(crate) fn is_owner(&self, token: Option<&str>) -> bool {
        token.is_some_and(|token| Fingerprint::of(token) == self.owner)
    }

    pub(crate) fn client(&self, headers: &HeaderMap) -> Result<Client, Refusal> {
        let problem = match (&self.clients[..], self.is_public) {
            ([], false) => return Ok(Client(0)),
            ([], true) => "these routes are shut until the owner sets PLAYCALL_CLIENT_KEYS",
            _ => "send a client key as `Authorization: Bearer KEY`",
        };
        let given = bearer(headers).map(Fingerprint::of);
        let known = self.clients.iter().position(|key| Some(key) == given.as_ref());
        known
            .map(Client)
            .ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, "unauthorized", problem))
    }
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = text(headers, header::AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

/// Whether the request comes from no web page, or from one of this server's.
pub(crate) fn is_own_origin(headers: &HeaderMap) -> bool {
    let site = text(headers, header::ORIGIN).and_then(|origin| origin.split_once("://"));
    !headers.contains_key(header::ORIGIN)
        || site.is_some_and(|(_, site)| Some(site) == text(headers, header::HOST))
}

/// On loopback no key is needed, so any page in the owner's browser could otherwise spend money:
/// directly, or by pointing a name of its own at this computer.
pub(crate) async fn keep_out_other_sites(
    State(shared): App,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    if !shared.access.is_public {
        let host =
            text(request.headers(), header::HOST).and_then(|host| host.parse::<Authority>().ok());
        if !host.is_some_and(|host| is_this_computer(host.host())) {
            return Err(Refusal::forbidden(
                "the Host is not this computer; behind a proxy, set `behind_proxy` under [server]",
            ));
        }
        // Rooms go by their game's own list of origins.
        if !is_own_origin(request.headers()) && !request.uri().path().starts_with("/rooms/") {
            return Err(Refusal::forbidden("another site's pages may not call this server"));
        }
    }
    Ok(next.run(request).await)
}

fn is_this_computer(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

pub(crate) async fn only_the_owner(
    State(shared): App,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    match shared.access.is_owner(bearer(request.headers())) {
        true => Ok(next.run(request).await),
        false => Err(Refusal::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "send the owner's token as `Authorization: Bearer TOKEN`",
        )),
    }
}
