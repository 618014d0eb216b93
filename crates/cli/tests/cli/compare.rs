use playcall::json;
use playcall::mock::{Mock, Script};

use crate::support::*;

#[test]
fn it_compares_kelp_bay_and_says_who_answered_at_what_cost() {
    let mock = Mock::start(([127, 0, 0, 1], 0).into(), Script::default()).unwrap();
    let desk = Desk::using("typesafe", &mock.url(), "");
    std::fs::rename(desk.path("playcall.toml"), desk.path("other.toml")).unwrap();
    let mut command =
        desk.command("compare --config other.toml --providers none,main --seeds 2 --json --");
    let lines = run(command.arg(env!("CARGO_BIN_EXE_playcall")).args([
        "demo",
        "--headless",
        "--seconds",
        "20",
        "--json",
    ]))
    .lines();
    let [script, model] = [0, 1].map(|column| &lines[4]["providers"][column]);
    assert_eq!((&lines[3]["provider"], &lines[3]["seed"]), (&json!("main"), &json!(2)));
    assert!(script["answered"]["ai"].is_null() && script["usd_per_hour"] == 0.0, "{script}");
    assert!(model["answered"]["ai"].as_u64() >= Some(8), "{model}");
    let (usd, rate) = (model["usd"].as_f64().unwrap(), model["usd_per_hour"].as_f64().unwrap());
    assert!(
        usd > 0.0
            && (rate - usd * 90.0).abs() < 1e-9
            && (usd - desk.spent("usd_per_day")).abs() < 1e-9
    );
}

#[cfg(unix)]
fn shell(flags: &str, script: &str) -> Ran {
    run(Desk::new()
        .command(&format!("compare --providers none,embedded {flags} -- sh -c"))
        .arg(script))
}

#[test]
#[cfg(unix)]
fn the_interval_is_of_the_paired_differences() {
    let script = r#"s=$PLAYCALL_SEED; [ $PLAYCALL_PROVIDER = none ] && n=$((s * 100)) || n=$((s * 101)); echo noise; echo "{\"score\": $n}"; echo"#;
    let out = shell("--seeds 5", script).out;
    assert!(out.contains("none: mean score 300.00"), "{out}");
    assert!(
        out.contains("+3.00, 95% interval +1.04 to +4.96 over 5 paired seeds: embedded wins"),
        "{out}"
    );
    assert!(
        shell("--seeds 3", r#"echo '{"score": 1}'"#)
            .out
            .contains("+0.00 to +0.00 over 3 paired seeds: a tie")
    );
    assert!(shell("--seeds 2", r#"echo '{"score": 0.0004}'"#).out.contains("mean score 4.00e-4"));
    assert!(shell("--seeds 1", script).out.contains("too few paired seeds"));
}

#[test]
#[cfg(unix)]
fn a_run_that_crashes_hangs_or_gives_no_score_is_reported() {
    let script = r#"case $PLAYCALL_PROVIDER$PLAYCALL_SEED in
        embedded1) echo boom >&2; echo note >&2; exit 3;; embedded2) echo stuck; sleep 600 & wait;; embedded3) echo done;; *) echo '{"score": 1}';; esac"#;
    let report = shell("--seeds 4 --timeout-seconds 2 --json", script).lines().pop().unwrap();
    let failed = report["providers"][1]["failed"].as_array().unwrap();
    assert_eq!((failed.len(), &report["differences"][0]["pairs"]), (3, &json!(1)));
    for (failed, wanted) in failed.iter().zip(["3)\nboom\nnote", "after 2 s\nstuck", "last line"]) {
        assert!(failed["cause"].as_str().unwrap().contains(wanted), "{failed}");
    }
    assert_eq!(shell("--seeds 1", "exit 1").code, 1);
    Desk::new()
        .run("compare --providers none -- no-such-game")
        .assert_refused("cannot run no-such-game");
}

#[test]
fn a_model_that_never_answered_gets_no_verdict() {
    let desk = Desk::using("typesafe", &dead_server(), "");
    let game = [env!("CARGO_BIN_EXE_playcall"), "demo", "--headless", "--seconds", "2", "--json"];
    let out = run(desk.command("compare --providers none,main --seeds 2 --").args(game)).out;
    assert!(out.contains("main against none: no verdict, since main answered nothing: "), "{out}");
}
