use std::fs;

use crate::support::*;

#[test]
fn a_headless_dive_replays_with_no_provider_and_names_a_divergence() {
    let desk = Desk::new();
    let recorded = desk
        .run("demo --headless --seconds 20 --seed 3 --provider none --record dive.playcall --json")
        .lines();
    assert_eq!(recorded[0]["frames"], 600);
    let replay = || desk.run("demo --headless --replay dive.playcall --provider typesafe --json");
    assert_eq!(replay().lines(), recorded);

    let text = fs::read_to_string(desk.path("dive.playcall")).unwrap();
    desk.write("dive.playcall", text.replace(r#"{"autopilot":true}"#, r#"{"steer":[0,100]}"#));
    let ran = replay();
    assert!(
        ran.code == 1 && ran.err.contains("diverged on frame 2, at decision 2 (goals)"),
        "{}",
        ran.err
    );

    desk.write("dive.playcall", text.replace(r#""dive""#, r#""another game's""#));
    assert!(replay().code == 1 && replay().err.contains("no such scope"));
    desk.write("dive.playcall", &text[..text.rfind(r#""tick""#).unwrap()]);
    assert!(replay().code == 0 && replay().err.contains("cut off"));
}

#[test]
fn a_file_that_is_no_recording_is_bad_input() {
    let desk = Desk::new();
    desk.run("demo --headless --replay missing").assert_refused("cannot replay missing");
    desk.write("notes.txt", "mine")
        .run("demo --headless --provider none --record notes.txt")
        .assert_refused("not a recording");
}
