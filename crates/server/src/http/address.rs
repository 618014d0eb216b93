use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;

use super::Refusal;
use crate::server::Shared;

/// Whom caps and shares count a client as: an IPv4 address, or an IPv6 /64, which one home has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address(IpAddr);

impl Address {
    pub(crate) fn of(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        })
    }
}

impl FromRequestParts<Arc<Shared>> for Address {
    type Rejection = Refusal;

    async fn from_request_parts(
        request: &mut Parts,
        shared: &Arc<Shared>,
    ) -> Result<Self, Refusal> {
        if !shared.keys().behind_proxy {
            let peer = request.extensions.get::<ConnectInfo<SocketAddr>>();
            return peer
                .map(|peer| Self::of(peer.ip()))
                .ok_or_else(|| Refusal::unavailable("the router has no connect info"));
        }
        // The last entry is the proxy's own word. A client can forge the others.
        let forwarded = request.headers.get_all("x-forwarded-for").iter().next_back();
        let ip =
            forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        ip.map(Self::of).ok_or_else(|| {
            Refusal::bad("with `behind_proxy`, X-Forwarded-For must end in the client's address")
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
