//! The process is killed, or the disk fills, while the ledger and history are being written.

use std::process::Stdio;

use playcall::json;
use playcall::mock::Mock;

use crate::mock::mock;
use crate::support::*;

const PRICE: f64 = 0.0005;

fn busy_game(asks: usize) -> (Desk, Mock) {
    let vendor = mock(json!({"input_tokens": 500}));
    let keys = "usd_per_million_input = 1\n[guards]\nasks_per_minute = 100000\nusd_per_hour = \
                50\nusd_per_day = 50";
    let desk = Desk::using("typesafe", &vendor.url(), keys);
    desk.write("many.jsonl", format!("{REQUEST}\n").repeat(asks));
    (desk, vendor)
}

fn assert_recovered(desk: &Desk, vendor: &Mock) {
    let (billed, counted) = (vendor.calls() as f64 * PRICE, desk.spent("usd_per_hour"));
    assert!(
        billed <= counted + 1e-9 && counted <= billed + 0.02,
        "billed {billed}, counted {counted}"
    );
    assert_eq!(desk.ask(&REQUEST.replace("low", "restored"))[0]["by"], "ai");
    assert_eq!(desk.last_record()["request"]["state"]["air"], "restored");
}

#[test]
fn a_kill_at_any_moment_loses_no_spending_and_damages_nothing() {
    let (desk, vendor) = busy_game(300);
    for round in 0..20 {
        let mut game = desk.command("ask many.jsonl").stdout(Stdio::null()).spawn().unwrap();
        let enough = vendor.calls() + round;
        while vendor.calls() < enough {
            assert_eq!(game.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        // So that the kills fall in different parts of an ask.
        (0..round * 37 % 20 * 3000).for_each(|spin| _ = std::hint::black_box(spin));
        game.kill().and_then(|()| game.wait()).unwrap();
    }
    assert!(desk.run("history --json").lines().len() > 100);
    assert_recovered(&desk, &vendor);
}

/// A limit on the size of files stands in for the disk, since making a small one needs root.
#[test]
#[cfg(unix)]
fn on_a_full_disk_the_game_plays_on_and_spends_nothing_that_it_cannot_count() {
    for blocks in [0, 8, 80, 150] {
        let (desk, vendor) = busy_game(200);
        let ran =
            desk.run_limited(&format!("trap '' XFSZ; ulimit -f {blocks}"), "ask many.jsonl --json");
        let results = ran.lines();
        assert!(
            results.len() == 200 && results.iter().all(|result| result["picks"]["go"].is_string())
        );
        // With some room, the ledger's log is folded in after each failure, and spending goes on.
        assert_eq!(results.iter().all(|result| result["why"] == "budget"), blocks <= 8);
        assert!(ran.err.contains("history is not being kept"), "{}", ran.err);
        assert_recovered(&desk, &vendor);
    }
}
