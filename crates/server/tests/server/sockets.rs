//! Over real connections on loopback.

use std::net::SocketAddr;

use futures_util::{SinkExt, StreamExt};
use playcall::{Engine, Value, json};
use playcall_server::{Server, Settings};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use crate::support::*;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

async fn serve(keys: &str) -> (SocketAddr, TempDir) {
    let (folder, config) = files(keys);
    let engine = Engine::builder(config).provider("simulated", model(0));
    let server = Server::new(engine, Settings::new().owner_token(OWNER)).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(server.clone().serve(listener, server.router(), std::future::pending()));
    (address, folder)
}

/// The socket, or the status that refused it.
async fn open(
    at: SocketAddr,
    path: &str,
    header: Option<(&'static str, &str)>,
) -> Result<Socket, u16> {
    let mut request = format!("ws://{at}/rooms/{path}").into_client_request().unwrap();
    header.map(|(name, value)| request.headers_mut().insert(name, value.parse().unwrap()));
    match tokio_tungstenite::connect_async(request).await {
        Ok((socket, _)) => Ok(socket),
        Err(Error::Http(response)) => Err(response.status().as_u16()),
        Err(other) => panic!("{other}"),
    }
}

async fn exchange(socket: &mut Socket, text: impl ToString) -> Value {
    socket.send(Message::text(text.to_string())).await.unwrap();
    serde_json::from_slice(&socket.next().await.unwrap().unwrap().into_data()).unwrap()
}

#[tokio::test]
async fn a_room_accepts_only_the_origins_that_its_game_lists() {
    let (at, _folder) = serve("origins = ['https://peak.example/']").await;
    let own = format!("http://{at}");
    let cases = [
        ("peak/a", None, None),
        ("peak/a", Some("https://peak.example"), None),
        ("shy/a", Some(&*own), None),
        ("peak/a", Some("https://peak.example.net"), Some(403)),
        ("shy/a", Some("https://peak.example"), Some(403)),
        ("unknown/a", None, Some(404)),
        ("peak/a?server=unknown", None, Some(404)),
        ("peak/%3Cb%3E", None, Some(400)),
    ];
    for (path, origin, refusal) in cases {
        assert_eq!(
            open(at, path, origin.map(|origin| ("origin", origin))).await.err(),
            refusal,
            "{path} {origin:?}"
        );
    }
}

#[tokio::test]
async fn junk_is_ignored_and_a_huge_message_closes_only_its_own_socket() {
    let (at, _folder) = serve("").await;
    let (mut good, mut bad) =
        (open(at, "peak/a", None).await.unwrap(), open(at, "peak/b", None).await.unwrap());
    for junk in [Message::text("{"), Message::text("[".repeat(2000)), Message::binary(vec![0xff])] {
        good.send(junk).await.unwrap();
    }
    assert_eq!(exchange(&mut good, json!({"t": "hello", "canHost": true})).await["role"], "host");
    assert_eq!(exchange(&mut bad, "x".repeat(70_000)).await["code"], "too-large");
    let decided =
        exchange(&mut good, json!({"t": "decide", "questions": questions(), "ms": 5000})).await;
    assert_eq!(decided["picks"]["lair"], "reef");
}

#[tokio::test]
async fn behind_a_proxy_caps_go_by_the_address_that_it_adds() {
    let (at, _folder) = serve("[server]\nbehind_proxy = true\nsockets_per_address = 1").await;
    let from = async |list| open(at, "peak/a", Some(("x-forwarded-for", list))).await;
    let _held = [from("192.0.2.1").await.unwrap(), from("192.0.2.2").await.unwrap()];
    assert_eq!(from("192.0.2.9, 192.0.2.1").await.err(), Some(429));
    assert_eq!(open(at, "peak/a", None).await.err(), Some(400));
}

#[tokio::test(start_paused = true)]
async fn slow_and_surplus_connections_are_ended() {
    let (at, _folder) = serve("[server]\nconnections_per_address = 2").await;
    let unfinished = [
        "GET /healthz HTTP/1.1\r\nHo",
        "POST /v1/systemone HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{",
        "",
    ];
    // The blocking client leaves the paused clock no chance to run ahead of the bytes.
    let streams = unfinished.map(|start| {
        let stream = std::net::TcpStream::connect(at).unwrap();
        std::io::Write::write_all(&mut &stream, start.as_bytes()).unwrap();
        stream.set_nonblocking(true).unwrap();
        TcpStream::from_std(stream).unwrap()
    });
    let mut statuses = Vec::new();
    for mut stream in streams {
        let mut reply = String::new();
        stream.read_to_string(&mut reply).await.unwrap();
        _ = stream.shutdown().await;
        statuses.push(reply.split(' ').nth(1).map(str::to_owned));
    }
    assert_eq!(json!(statuses), json!([null, "408", "429"]));
}
