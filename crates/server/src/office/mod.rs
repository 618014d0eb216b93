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

use axum::routing::{delete, get, post};
use axum::{Router, middleware};

use crate::http;
use crate::server::Shared;
use crate::{pages, viewer};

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
        .route_layer(middleware::from_fn_with_state(shared.clone(), http::only_the_owner));
    pages::routes("/office", pages::OFFICE)
        .merge(http::with_bodies(owners))
        .merge(viewer::routes(shared))
}
