//! A fake provider on loopback, for games' own tests. It speaks System One as TypeSafe, Workers AI
//! and Ollama do.

mod replies;
mod script;

pub use script::Script;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;
use std::{future, io};

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::stream;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::Network;
use script::{ErrorStatus, Fault};

/// A running mock. Dropping it stops it.
pub struct Mock {
    address: SocketAddr,
    progress: Arc<Mutex<Progress>>,
    _network: Network,
}

#[derive(Default)]
struct Progress {
    script: Script,
    calls_into_script: u64,
    calls: u64,
}

impl Mock {
    /// Starts answering at a loopback address. Port 0 takes a free one.
    pub fn start(address: SocketAddr, script: Script) -> io::Result<Self> {
        if !address.ip().is_loopback() {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "the mock listens on loopback only",
            ));
        }
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let (address, network) = (listener.local_addr()?, Network::default());
        let progress = Arc::new(Mutex::new(Progress { script, ..Progress::default() }));
        let routes = routes().with_state(progress.clone());
        let serve = |_| async {
            if let Ok(listener) = tokio::net::TcpListener::from_std(listener) {
                _ = axum::serve(listener, routes).await;
            }
        };
        network.spawn(serve).map_err(io::Error::other)?;
        Ok(Self { address, progress, _network: network })
    }

    /// What to give a provider as its `base_url`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Follows another script from the next call on.
    pub fn follow(&self, script: Script) {
        self.progress.lock().follow(script);
    }

    /// How many calls it has had.
    pub fn calls(&self) -> u64 {
        self.progress.lock().calls
    }
}

impl Progress {
    fn follow(&mut self, script: Script) {
        (self.script, self.calls_into_script) = (script, 0);
    }
}

type Shared = State<Arc<Mutex<Progress>>>;

fn routes() -> Router<Arc<Mutex<Progress>>> {
    let tags = json!({"models": [{"name": "mock", "capabilities": ["decision"]}]});
    Router::new()
        .route("/v1/systemone", post(call))
        .route("/accounts/{account}/ai/run/{*model}", post(call))
        .route("/api/version", get(Json(json!({"version": "0.35.1"}))))
        .route("/api/tags", get(Json(tags)))
        .route("/mock/script", post(follow))
        .route(
            "/mock/calls",
            get(async |progress: Shared| Json(json!({ "calls": progress.lock().calls }))),
        )
}

async fn follow(progress: Shared, body: Bytes) -> Result<(), (StatusCode, String)> {
    let steps = serde_json::from_slice(&body).map_err(|problem| problem.to_string());
    let script = steps.and_then(|steps| Script::from_value(&steps));
    progress.lock().follow(script.map_err(|problem| (StatusCode::BAD_REQUEST, problem))?);
    Ok(())
}

async fn call(progress: Shared, uri: Uri, Json(request): Json<Value>) -> Response {
    let step = {
        let progress = &mut *progress.lock();
        (progress.calls, progress.calls_into_script) =
            (progress.calls + 1, progress.calls_into_script + 1);
        progress.script.step(progress.calls_into_script - 1)
    };
    if step.delay_ms > 0 {
        tokio::time::sleep(Duration::from_millis(step.delay_ms)).await;
    }
    let mut response = match (step.status, step.fault) {
        (Some(ErrorStatus(status)), _) => {
            let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
            (status, Json(json!({"detail": "as the mock's script says"}))).into_response()
        }
        (None, Some(Fault::Hang)) => future::pending().await,
        (None, Some(Fault::Garbage)) => {
            "<html>Welcome to the hotel's network</html>".into_response()
        }
        (None, Some(Fault::CutOff)) => {
            Body::from_stream(stream::iter([Ok("{\"answers\":"), Err(io::Error::other("cut off"))]))
                .into_response()
        }
        (None, Some(Fault::Nonsense) | None) => {
            let reply = replies::system_one(&request, &step);
            let mut reply = if uri.path().starts_with("/accounts") {
                replies::in_envelope(&reply)
            } else {
                reply
            };
            reply["mock"] = true.into();
            Json(reply).into_response()
        }
    };
    response
        .headers_mut()
        .extend(step.retry_after.map(|wait| (header::RETRY_AFTER, HeaderValue::from(wait))));
    response
}
