//! A recording's file, with other runs about and after a power cut.

use std::fs;
use std::path::Path;

use playcall::{Builder, Config, Engine, Why};

use crate::support::*;

fn builder() -> Builder {
    Engine::builder(Config::shipped()).provider("model", cave_lover(10)).without_threads()
}

fn play(engine: &Engine) -> String {
    (0..8).map(|n| pick(&engine.decide(lair(n))).to_owned()).collect()
}

fn replay(path: &Path) -> String {
    play(&builder().replay(path).build().unwrap())
}

#[test]
fn a_run_that_never_begins_leaves_the_earlier_recording_and_one_that_does_replaces_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.playcall");
    play(&builder().record(&path).build().unwrap());
    let recorded = fs::read(&path).unwrap();

    builder().record(&path).build().unwrap().scope("match").now();
    assert_eq!(fs::read(&path).unwrap(), recorded);

    builder().record(&path).build().unwrap().decide(lair(0));
    assert_eq!(replay(&path), "cbbbbbbb");
}

#[test]
fn a_second_run_may_not_record_to_the_same_file_until_the_first_has_ended() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.playcall");
    let first = builder().record(&path).build().unwrap();
    let error = builder().record(&path).build().unwrap_err().to_string();
    assert!(error.contains("run.playcall"), "{error}");
    play(&first);
    first.save_recording().unwrap();
    assert_eq!(replay(&path), "cccccccc");
    drop(first);
    builder().record(&path).build().unwrap();
}

#[test]
fn zeros_after_a_cut_change_nothing_and_zeros_in_the_middle_are_damage() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.playcall");
    play(&builder().record(&path).build().unwrap());
    let whole = fs::read(&path).unwrap();
    for cut in (whole.len() / 2..whole.len()).step_by(7) {
        fs::write(&path, &whole[..cut]).unwrap();
        let up_to_the_cut = replay(&path);
        assert!(up_to_the_cut.starts_with("ccc"));
        fs::write(&path, [&whole[..cut], &[0; 4096]].concat()).unwrap();
        assert_eq!(replay(&path), up_to_the_cut);
    }
    fs::write(&path, [&whole[..300], &[0; 64], &whole[364..]].concat()).unwrap();
    let error = builder().replay(&path).build().unwrap_err().to_string();
    assert!(error.contains("run.playcall: line") && error.contains("is damaged"), "{error}");
}

#[test]
fn an_agent_whose_asks_were_refused_by_the_pace_replays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.playcall");
    let play = |engine: Engine| {
        let (mut eel, mut heard) = (engine.agent("eel"), Vec::new());
        for frame in 0..20 {
            engine.tick(frame, ms(frame * 10));
            heard.extend(eel.poll().map(|decided| decided.why));
            eel.ask(lair(frame));
        }
        heard
    };
    let paced = Engine::builder(config("[pace]")).provider("model", cave_lover(100));
    let recorded = play(paced.without_threads().record(&path).build().unwrap());
    assert!(recorded.contains(&None) && recorded.contains(&Some(Why::Pace)));
    assert_eq!(play(builder().replay(&path).build().unwrap()), recorded);
}
