//! The owner's office: a page, the API behind it, and Prometheus metrics.

mod api;
mod controls;
mod journal;
mod metrics;
mod overview;
mod trial;

pub(crate) use controls::Controls;
pub(crate) use journal::Journal;
pub(crate) use overview::spending;
pub(crate) use trial::try_moment;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{delete, get, post};
use serde::Deserialize;

use crate::http::{self, Refusal};
use crate::server::{App, Shared};

const SCRIPTS: [(&str, &str); 5] = [
    ("/office/office.js", include_str!("assets/office.js")),
    ("/office/dom.js", include_str!("assets/dom.js")),
    ("/office/charts.js", include_str!("assets/charts.js")),
    ("/office/panels.js", include_str!("assets/panels.js")),
    ("/office/forms.js", include_str!("assets/forms.js")),
];

pub(crate) fn routes(shared: &Arc<Shared>) -> Router<Arc<Shared>> {
    let owners = Router::new()
        .route("/api/office", get(overview::overview))
        .route("/api/history", get(api::history))
        .route("/api/spend", get(api::spend))
        .route("/api/settings", post(controls::change))
        .route("/api/passes", post(api::issue_pass))
        .route("/api/passes/{id}", delete(api::revoke_pass))
        .route("/api/rooms/{id}/guides", get(api::guide_log))
        .route("/api/rooms/{id}/mute", post(api::mute))
        .route("/_studio/api/agents/try", post(api::try_moment))
        .route("/metrics", get(metrics::scrape))
        .route_layer(middleware::from_fn_with_state(shared.clone(), only_the_owner));
    let asset = |kind, text| {
        get(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-cache")], text))
    };
    let page = Router::new()
        .route("/office", get(page))
        .route("/office/office.css", asset("text/css", include_str!("assets/office.css")));
    SCRIPTS
        .into_iter()
        .fold(page, |page, (path, text)| page.route(path, asset("text/javascript", text)))
        .merge(http::with_bodies(owners))
}

async fn only_the_owner(
    State(shared): App,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    match shared.access.is_owner(http::bearer(request.headers())) {
        true => Ok(next.run(request).await),
        false => Err(Refusal::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "send the owner's token as `Authorization: Bearer TOKEN`",
        )),
    }
}

#[derive(Deserialize)]
struct Link {
    token: Option<String>,
}

/// The page holds no data, so without a token it is also the form for signing in.
async fn page(
    State(shared): App,
    Query(link): Query<Link>,
    headers: HeaderMap,
) -> impl IntoResponse {
    let is_owner = shared.access.is_owner(http::bearer(&headers).or(link.token.as_deref()));
    let guards = [
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'",
        ),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (
        if is_owner { StatusCode::OK } else { StatusCode::UNAUTHORIZED },
        guards,
        Html(include_str!("assets/office.html")),
    )
}

/// Runs work that waits on the ledger, the disk or a model.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(Refusal::unavailable)?
}

async fn read_form<T: serde::de::DeserializeOwned>(request: Request) -> Result<T, Refusal> {
    serde_json::from_value(http::read_json(request).await?).map_err(Refusal::bad)
}
