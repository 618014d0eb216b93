//! `/metrics`, for Prometheus.

use std::sync::atomic::AtomicU64;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;

use super::journal::Counts;
use crate::http::{Refusal, blocking};
use crate::server::{App, Shared};

type Labels = Vec<(&'static str, String)>;

pub(super) async fn scrape(State(shared): App) -> Result<impl IntoResponse, Refusal> {
    let (registry, mut text) = (blocking(move || Ok(gather(&shared))).await?, String::new());
    prometheus_client::encoding::text::encode(&mut text, &registry)
        .map_err(Refusal::unavailable)?;
    Ok((
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        text,
    ))
}

fn gather(shared: &Shared) -> Registry {
    let (mut registry, engine) = (Registry::with_prefix("playcall"), &shared.engine);
    let (spending, gauge) = (engine.spending(), |value: usize| ConstGauge::new(value as i64));
    let [spent, limits] = [(); 2].map(|()| Family::<Labels, Gauge<f64, AtomicU64>>::default());
    for guard in spending.iter().flatten() {
        let labels = vec![("guard", guard.guard.clone())];
        spent.get_or_create(&labels).set(guard.spent);
        guard.limit.map(|limit| limits.get_or_create(&labels).set(limit));
    }
    registry.register("guard_spent", "What each guard has used, in its own unit", spent);
    registry.register("guard_limit", "Each guard's limit", limits);
    registry.register(
        "ledger_up",
        "Whether the ledger could be read",
        gauge(spending.is_ok().into()),
    );
    registry.register(
        "spending_stopped",
        "Whether the owner has stopped all spending",
        gauge(engine.is_spending_stopped().unwrap_or(false).into()),
    );
    registry.register("rooms", "Open rooms", gauge(shared.rooms.count()));
    registry.register("sockets", "Open sockets", gauge(shared.rooms.socket_count()));
    registry.register(
        "unrecorded",
        "Decisions that history has missed",
        ConstCounter::new(engine.unrecorded()),
    );
    registry.register(
        "model_seconds",
        "Time from an ask to a model's answer",
        shared.journal.model_seconds.clone(),
    );

    let tallies = shared.journal.tallies.lock();
    registry.register(
        "decisions",
        "Decisions",
        family(["game", "kind", "by", "why"], &tallies.decisions),
    );
    registry.register(
        "spent_nanodollars",
        "What calls have cost",
        family(["game"], &tallies.nano_usd),
    );
    registry.register("chat_messages", "Chat messages", family(["game", "outcome"], &tallies.chat));
    registry
}

fn family<const LABELS: usize>(
    names: [&'static str; LABELS],
    counts: &Counts<LABELS>,
) -> Family<Labels, Counter> {
    let family = Family::<Labels, Counter>::default();
    for (values, count) in counts {
        family.get_or_create(&names.into_iter().zip(values.clone()).collect()).inc_by(*count);
    }
    family
}
