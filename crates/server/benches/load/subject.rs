//! The server under test, with two more routes: its memory, and a bare echo to compare rooms with.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use axum::extract::WebSocketUpgrade;
use axum::response::Response;
use axum::routing::get;
use playcall::{Config, Engine};
use playcall_server::{Server, Settings};
use tempfile::TempDir;
use tokio::net::TcpListener;

use crate::Outcome;

pub const CONFIG: &str = "PLAYCALL_BENCH_CONFIG";

pub struct Subject {
    pub address: String,
    child: Child,
    _home: TempDir,
}

impl Subject {
    pub fn start(provider: &str) -> Outcome<Self> {
        let home = tempfile::tempdir()?;
        std::fs::write(home.path().join("game.json"), r#"{"decide": true}"#)?;
        let config = format!(
            "provider = 'typesafe'
             providers.typesafe.base_url = '{provider}'
             guards = {{ asks_per_minute = 10000000, usd_per_hour = 1000, usd_per_day = 1000 }}
             server = {{ rooms_per_address = 9999, sockets_per_address = 9999, \
             connections_per_address = 9999 }}
             games.bench.dir = '{}'",
            home.path().display()
        );
        let mut child = Command::new(std::env::current_exe()?)
            .envs([(CONFIG, &*config), ("TYPESAFE_API_KEY", "any")])
            .envs(["PLAYCALL_PROVIDER", "PLAYCALL_LEDGER"].map(|name| (name, "")))
            .env("PLAYCALL_HOME", home.path())
            .stdout(Stdio::piped())
            .spawn()?;
        let first_line = child.stdout.take().and_then(|out| BufReader::new(out).lines().next());
        Ok(Self { address: first_line.ok_or("the server did not start")??, child, _home: home })
    }

    pub async fn get(&self, path: &str) -> Outcome<String> {
        let client = reqwest::Client::builder().no_proxy().build()?;
        Ok(client.get(format!("http://{}{path}", self.address)).send().await?.text().await?)
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub fn serve(config: &str) -> Outcome {
    tokio::runtime::Runtime::new()?.block_on(async {
        let server = Server::new(Engine::builder(Config::from_toml(config)?), Settings::new())?;
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        println!("{}", listener.local_addr()?);
        let engine = server.engine().clone();
        let report = async move || {
            let megabytes =
                memory_stats::memory_stats().map_or(0, |held| held.physical_mem) / 1_000_000;
            format!("{megabytes} MB, {} decisions unrecorded", engine.unrecorded())
        };
        let router = server.router().route("/report", get(report)).route("/echo/{room}", get(echo));
        server.serve(listener, router, std::future::pending()).await;
        Ok(())
    })
}

async fn echo(socket: WebSocketUpgrade) -> Response {
    socket.read_buffer_size(2048).write_buffer_size(0).on_upgrade(async |mut socket| {
        while let Some(Ok(message)) = socket.recv().await {
            _ = socket.send(message).await;
        }
    })
}
