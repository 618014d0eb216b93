//! `playcall serve`, as its ledger and its provider fail around it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use playcall::{Value, json};

use crate::mock::mock;
use crate::redis_server::RedisServer;
use crate::support::*;

const UNPACED: &str = "[pace]\ngap_ms = 0\n";

struct Served {
    process: Child,
    address: String,
}

impl Served {
    fn start(desk: &Desk) -> Self {
        let mut command = desk.command("serve --listen 127.0.0.1:0 --json");
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let announced: Value = serde_json::from_str(&first_line.unwrap().unwrap()).unwrap();
        Self { process, address: announced["url"].as_str().unwrap().replace("http://", "") }
    }

    fn http(&self, line: &str, body: &str) -> Value {
        let (mut stream, mut response) =
            (TcpStream::connect(&self.address).unwrap(), String::new());
        let headers =
            format!("Host: localhost\r\nConnection: close\r\nContent-Length: {}", body.len());
        write!(stream, "{line} HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut response).unwrap();
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    fn decide(&self, ms: u64) -> Value {
        let mut body: Value = serde_json::from_str(REQUEST).unwrap();
        (body["room"], body["ms"]) = (json!("r"), json!(ms));
        self.http("POST /v1/decide", &body.to_string())
    }

    fn warnings(mut self) -> String {
        let (mut stderr, mut text) = (self.process.stderr.take().unwrap(), String::new());
        drop(self);
        stderr.read_to_string(&mut text).unwrap();
        text
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn a_ledger_that_goes_and_comes_back_is_warned_of_once_each_way_and_shows_in_health() {
    let vendor = mock(json!({}));
    let desk = Desk::using("typesafe", &vendor.url(), UNPACED);
    std::fs::create_dir_all(desk.path("home/ledger.sqlite")).unwrap();
    let served = Served::start(&desk);
    assert!((0..3).all(|_| served.decide(5000)["why"] == "budget"));
    assert_eq!(served.http("GET /healthz", "")["ledger"], "down");

    std::fs::remove_dir(desk.path("home/ledger.sqlite")).unwrap();
    assert!((0..3).all(|_| served.decide(5000)["by"] == "ai"));
    assert_eq!(served.http("GET /healthz", ""), json!({"ok": true, "model": "ready"}));
    let warnings = served.warnings();
    let counts =
        ["ledger cannot be used", "ledger is back"].map(|said| warnings.matches(said).count());
    assert_eq!(counts, [1, 1], "{warnings}");
}

#[test]
#[ignore = "needs redis-server"]
fn a_server_keeps_the_stop_when_redis_is_emptied_and_says_so() {
    let (vendor, redis) = (mock(json!({})), RedisServer::start(&[]));
    let keys = format!("{UNPACED}[guards]\nledger = '{}'", redis.url);
    let desk = Desk::using("typesafe", &vendor.url(), &keys);
    let served = Served::start(&desk);
    desk.run("spend --stop");
    assert_eq!(served.decide(5000)["why"], "budget");

    let emptied = Command::new("redis-cli").args(["-u", &redis.url, "FLUSHALL"]).output();
    assert!(emptied.unwrap().status.success());
    assert_eq!((served.decide(5000)["why"].as_str(), vendor.calls()), (Some("budget"), 0));
    desk.run("spend --resume");
    assert_eq!(served.decide(5000)["by"], "ai");
    assert_eq!(served.warnings().matches("the ledger was emptied").count(), 1);
}

/// The HTTP client has a timeout of its own, which must grow with the engine's.
#[test]
fn an_ask_that_joins_a_slow_http_call_is_answered_after_the_first_has_given_up() {
    let vendor = mock(json!({"delay_ms": 3000}));
    let served = Served::start(&Desk::using("typesafe", &vendor.url(), UNPACED));
    thread::scope(|threads| {
        let hasty = threads.spawn(|| served.decide(1500));
        while vendor.calls() == 0 && !hasty.is_finished() {
            thread::sleep(Duration::from_millis(5));
        }
        assert_eq!(served.decide(5000)["by"], "ai");
        assert_eq!(hasty.join().unwrap()["why"], "slow");
    });
}

#[test]
fn a_demo_that_cannot_listen_leaves_the_earlier_recording() {
    let (desk, taken) = (Desk::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    desk.run("demo --headless --seconds 5 --provider none --json --record run.playcall").lines();
    let recorded = std::fs::read(desk.path("run.playcall")).unwrap();
    let address = taken.local_addr().unwrap();
    let ran = desk.run(&format!("demo --provider none --record run.playcall --listen {address}"));
    assert!(ran.code == 1 && ran.err.contains("cannot listen"), "{}", ran.err);
    assert!(std::fs::read(desk.path("run.playcall")).unwrap() == recorded);
}
