//! Takes connections. axum's own loop has no cap for an address, and no limit on slow headers.

use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use futures_util::future::BoxFuture;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tower_http::add_extension::AddExtension;

use super::{Address, Refusal};
use crate::quota::Quota;
use crate::server::Shared;

/// This also ends a connection that lies idle.
const SLOWEST_HEADERS: Duration = Duration::from_secs(10);
const LARGEST_HEADERS: usize = 32 * 1024;

/// Boxed, so that serving HTTP is compiled once here, and not again in each crate that awaits it.
pub(crate) fn accept(shared: &Shared, listener: TcpListener, router: Router) -> BoxFuture<'_, ()> {
    Box::pin(keep_accepting(shared, listener, router))
}

async fn keep_accepting(shared: &Shared, mut listener: TcpListener, router: Router) {
    // Behind a proxy every connection is the proxy's, and the cap is its job.
    let keys = shared.keys();
    let quota =
        Quota::new(if keys.behind_proxy { usize::MAX } else { keys.connections_per_address });
    loop {
        let (stream, peer) = Listener::accept(&mut listener).await;
        let (permit, router, stopping) =
            (quota.take(Address::of(peer.ip())), router.clone(), shared.stopping.clone());
        shared.tasks.spawn(async move {
            match permit {
                Some(_permit) => converse(stream, peer, router, stopping).await,
                None => turn_away(stream).await,
            }
        });
    }
}

async fn converse(
    stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    stopping: CancellationToken,
) {
    _ = stream.set_nodelay(true);
    let service = TowerToHyperService::new(AddExtension::new(router, ConnectInfo(peer)));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(SLOWEST_HEADERS)
        .max_buf_size(LARGEST_HEADERS);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
    if stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}

async fn turn_away(mut stream: TcpStream) {
    let body = Refusal::too_many(
        "this address has as many connections as `connections_per_address` allows",
    )
    .body();
    let reply = format!(
        "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\nconnection: \
         close\r\n\r\n{body}"
    );
    _ = stream.write_all(reply.as_bytes()).await;
}
