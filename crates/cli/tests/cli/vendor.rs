//! A stand-in for a vendor, which replies as a test says and keeps what it was sent.

use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::thread;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use playcall::Value;

#[derive(Clone)]
pub struct Heard {
    pub path: String,
    pub headers: HeaderMap,
    pub text: String,
    pub body: Value,
    pub from: SocketAddr,
}

pub struct Vendor {
    pub url: String,
    heard: Arc<Mutex<Vec<Heard>>>,
}

impl Vendor {
    pub fn start(reply: impl Fn(&Heard) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let vendor = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            heard: Arc::default(),
        };
        let (log, reply) = (vendor.heard.clone(), Arc::new(reply));
        let hear = move |ConnectInfo(from), uri: Uri, headers, text: String| async move {
            let body = serde_json::from_str(&text).unwrap_or_default();
            let heard = Heard { path: uri.path().to_owned(), headers, text, body, from };
            log.lock().unwrap().push(heard.clone());
            reply(&heard)
        };
        let service =
            Router::new().fallback(hear).into_make_service_with_connect_info::<SocketAddr>();
        let serve = async {
            axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), service).await
        };
        thread::spawn(|| {
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .unwrap()
                .block_on(serve)
        });
        vendor
    }

    pub fn replying(status: u16, body: Value) -> Self {
        Self::start(move |_| reply(status, &body))
    }

    pub fn heard(&self) -> Vec<Heard> {
        self.heard.lock().unwrap().clone()
    }
}

pub fn reply(status: u16, body: &Value) -> Response {
    (StatusCode::from_u16(status).unwrap(), body.to_string()).into_response()
}
