//! Sixteen processes race for one cap, and four die in the middle of a call.

use std::process::{Child, Stdio};
use std::time::Duration;

use playcall::json;

use crate::mock::mock;
use crate::redis_server::RedisServer;
use crate::support::*;

const CAP: f64 = 0.1;
/// What the vendor bills for each call that it gets, answered or not.
const PRICE: f64 = 0.0005;

fn race(ledger: &str) {
    let vendor = mock(json!({"input_tokens": 500, "delay_ms": 20}));
    let hanging = mock(json!([{"input_tokens": 500}, {"fault": "hang"}]));
    let doomed = format!(
        "kind = 'typesafe'\nbase_url = '{}'\nkey_env = 'TEST_KEY'\nusd_per_million_input = 1",
        hanging.url()
    );
    // The hour rolls, so unlike the day's cap it cannot renew in the middle of the test.
    let guards = format!("asks_per_minute = 100000\nusd_per_hour = {CAP}\n{ledger}");
    let desk = Desk::using(
        "typesafe",
        &vendor.url(),
        &format!("usd_per_million_input = 1\n[providers.doomed]\n{doomed}\n[guards]\n{guards}"),
    );
    desk.write("many.jsonl", format!("{REQUEST}\n").repeat(40));
    let start = |provider| {
        desk.command(&format!("ask many.jsonl --provider {provider}"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };

    let mut victims: [Child; 4] = ["doomed"; 4].map(start);
    let wait_until = |done: &dyn Fn() -> bool| {
        assert!((0..6000).any(|_| done() || {
            std::thread::sleep(Duration::from_millis(10));
            false
        }));
    };
    wait_until(&|| hanging.calls() == 5);
    let mut racers: [Child; 12] = ["main"; 12].map(start);
    wait_until(&|| vendor.calls() >= 30);
    assert!(victims.iter_mut().all(|victim| victim.kill().and_then(|()| victim.wait()).is_ok()));
    assert!(racers.iter_mut().all(|racer| racer.wait().unwrap().success()));

    let billed = (vendor.calls() + hanging.calls()) as f64 * PRICE;
    let counted = desk.spent("usd_per_hour");
    println!("billed {billed:.4}, counted {counted:.4}, cap {CAP}");
    assert!(
        0.8 * CAP <= billed && billed <= counted && counted <= CAP,
        "billed {billed}, counted {counted}"
    );
}

#[test]
fn on_sqlite_the_cap_holds_and_is_nearly_all_used() {
    race("");
}

#[test]
#[ignore = "needs redis-server"]
fn on_redis_the_cap_holds_and_is_nearly_all_used() {
    let server = RedisServer::start(&[]);
    race(&format!("ledger = '{}'", server.url));
}
