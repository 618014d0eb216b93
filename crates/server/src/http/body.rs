//! Request bodies, bounded in size and in time.

use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::StatusCode;
use playcall::{Value, input};
use tower_http::decompression::RequestDecompressionLayer;

use super::Refusal;

/// Room for the largest request with its indentation and escapes.
const LARGEST: usize = 4 * playcall::limits::REQUEST_BYTES;
const SLOWEST: Duration = Duration::from_secs(10);

/// Lets these routes take gzip and zstd. The limit is on the unpacked size.
pub(crate) fn with_bodies<S: Clone + Send + Sync + 'static>(routes: Router<S>) -> Router<S> {
    routes.layer(DefaultBodyLimit::max(LARGEST)).layer(RequestDecompressionLayer::new())
}

/// Reads a body that holds one JSON object.
pub(crate) async fn read_json(request: Request) -> Result<Value, Refusal> {
    let slow = |_| {
        Refusal::new(StatusCode::REQUEST_TIMEOUT, "slow", "the body took more than 10 s to arrive")
    };
    let bytes =
        tokio::time::timeout(SLOWEST, Bytes::from_request(request, &())).await.map_err(slow)?;
    let bytes = bytes.map_err(|unread| match unread.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => Refusal::new(
            status,
            "too-large",
            format!("the body is over {LARGEST} bytes once unpacked"),
        ),
        _ => Refusal::bad(unread.body_text()),
    })?;
    let text = input::decode(&bytes).map_err(Refusal::bad)?;
    let body = input::parse(&text).map_err(Refusal::bad)?.value;
    body.is_object().then_some(body).ok_or_else(|| Refusal::bad("the body must be a JSON object"))
}

pub(crate) async fn read_form<T: serde::de::DeserializeOwned>(
    request: Request,
) -> Result<T, Refusal> {
    serde_json::from_value(read_json(request).await?).map_err(Refusal::bad)
}
