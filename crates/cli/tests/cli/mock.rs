use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use playcall::mock::{Mock, Script};
use playcall::{Value, json};

use crate::support::*;

pub fn mock(script: Value) -> Mock {
    Mock::start(([127, 0, 0, 1], 0).into(), Script::from_value(&script).unwrap()).unwrap()
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

fn http(url: &str, line: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(url.trim_start_matches("http://")).unwrap();
    write!(
        stream,
        "{line} HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn the_mock_follows_a_script_and_takes_a_new_one_over_http() {
    let desk = Desk::new();
    desk.write(
        "script.jsonl",
        "{\"status\":503,\"times\":2}\n{\"answers\":{\"go\":{\"choice\":\"up\"}}}\n{}",
    );
    let mut running = Running(
        desk.command("mock --listen 127.0.0.1:0 --script script.jsonl --json")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let announced =
        BufReader::new(running.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let announced: Value = serde_json::from_str(&announced).unwrap();
    let url = announced["url"].as_str().unwrap();

    let game = Desk::using("workers-ai", url, "account_id = 'any'");
    let results = game.ask(&format!("{REQUEST}\n{REQUEST}"));
    assert_eq!(
        json!([results[0]["picks"]["go"], results[1]["p"]["go"]["down"]]),
        json!(["up", 0.8])
    );
    assert_eq!(game.last_record()["mock"], true);
    assert!(http(url, "GET /mock/calls", "").ends_with(r#"{"calls":4}"#));

    assert!(http(url, "POST /mock/script", r#"{"stats":402}"#).contains("unknown field `stats`"));
    http(url, "POST /mock/script", r#"{"status":402}"#);
    assert_eq!(game.ask(REQUEST)[0]["why"], "budget");
}

#[test]
fn broken_replies_give_the_floor_and_stay_charged() {
    for fault in ["cut-off", "garbage", "nonsense"] {
        let mock = mock(json!({ "fault": fault }));
        let desk = Desk::using("typesafe", &mock.url(), "");
        assert_eq!(desk.ask(REQUEST)[0]["why"], "error", "{fault}");
        assert!(desk.spent("usd_per_day") > 0.0, "{fault}");
    }
}

#[test]
fn a_bad_script_or_a_public_address_is_bad_usage() {
    let desk = Desk::new();
    desk.write("script.json", r#"[{}, {"status": 200}]"#)
        .run("mock --script script.json")
        .assert_refused("script.json: step 2: a status is");
    desk.run("mock --listen 0.0.0.0:0").assert_refused("loopback only");
}

#[test]
#[ignore = "needs jevcompat"]
fn an_independent_system_one_server_accepts_our_requests() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut command = Command::new("jevcompat");
    command.args([
        "mock",
        "--host",
        "127.0.0.1",
        "--port",
        &address.port().to_string(),
        "--key",
        KEY,
    ]);
    let mut running =
        Running(command.stdout(Stdio::null()).spawn().expect("jevcompat should be installed"));
    while TcpStream::connect(address).is_err() {
        assert_eq!(running.0.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
    for kind in ["typesafe", "system-one"] {
        let desk = Desk::using(kind, &format!("http://{address}"), "model = 'jev-latest'");
        let result = &desk.ask(THREE_TYPES)[0];
        assert!(
            result["by"] == "ai"
                && result["p"].as_object().unwrap().len() == 3
                && result["filled"].is_null(),
            "{result}"
        );
        let denied = run(desk.command("probe").env("TEST_KEY", "wrong"));
        assert!(
            denied.code == 1 && denied.err.contains("check the key in TEST_KEY"),
            "{}",
            denied.err
        );
    }
}
