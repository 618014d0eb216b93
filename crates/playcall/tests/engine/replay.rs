use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use playcall::director::{Director, DirectorPlan};
use playcall::provider::{Failure, Reply};
use playcall::{
    Builder, Config, Decided, Decision, Divergence, Engine, How, Replay, Rules, ScopeSettings,
    SimulatedModel, Ticket, Value, Why, json,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use crate::support::*;

struct Tape(TempDir);

impl Tape {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("run.playcall")
    }

    fn builder(model: SimulatedModel) -> Builder {
        Engine::builder(Config::shipped().seed(7)).provider("simulated", model).without_threads()
    }

    fn record<T>(&self, model: SimulatedModel, game: impl Fn(&Engine) -> T) -> T {
        game(&Self::builder(model).record(self.path()).build().unwrap())
    }

    fn replay<T>(&self, game: impl Fn(&Engine) -> T) -> (T, Replay) {
        let unused = cave_lover(0);
        let engine = Engine::builder(Config::shipped())
            .provider("simulated", unused.clone())
            .replay(self.path())
            .build()
            .unwrap();
        let played = game(&engine);
        engine.flush();
        assert_eq!(unused.calls(), 0);
        (played, engine.replay().unwrap())
    }

    fn divergence(&self, game: impl Fn(&Engine)) -> Divergence {
        match self.replay(game).1 {
            Replay::Diverged(divergence) => divergence,
            other => panic!("{other:?}"),
        }
    }

    fn refusal(&self) -> String {
        Engine::builder(Config::shipped()).replay(self.path()).build().unwrap_err().to_string()
    }
}

/// Gives the same request another answer each time, after another delay, or fails.
fn fickle() -> SimulatedModel {
    let mut calls = 0;
    SimulatedModel::scripted(move |_| {
        calls += 1;
        let answers = [chances(0.5, 0.3, 0.2), chances(0.2, 0.3, 0.5), chances(0.3, 0.4, 0.3)];
        let reply = if calls % 5 == 0 {
            Err(Failure::refused("down"))
        } else {
            Ok(Reply::new(answers[calls % 3].clone()))
        };
        (ms([0, 35, 120, 10][calls % 4]), reply)
    })
}

fn seen(decided: &Decided) -> Value {
    let mut seen = json!(decided);
    seen["how"].take();
    seen
}

fn tick(engine: &Engine, frames: std::ops::RangeInclusive<u64>) {
    frames.for_each(|frame| engine.tick(frame, ms(frame * 10)));
}

#[test]
fn answers_and_a_cancel_on_one_frame_come_again_in_their_order() {
    let game = |engine: &Engine| {
        let mut events = Vec::new();
        tick(engine, 0..=99);
        let (first, doomed) =
            (engine.ask(lair("first")), engine.ask(lair("doomed").with(Rules::new())));
        doomed.cancel();
        events.push(doomed.poll().map(seen));
        tick(engine, 100..=100);
        events.push(first.poll().map(seen));
        let (cancelled, second) = (engine.ask(lair("cancelled")), engine.ask(lair("second")));
        cancelled.cancel();
        events.extend([cancelled.poll().map(seen), second.poll().map(seen)]);
        tick(engine, 100..=100);
        events.extend([second.poll().map(seen), Some(seen(&engine.decide(lair("third"))))]);
        events
    };
    let tape = Tape::new();
    let recorded = tape.record(cave_lover(0), game);
    let picks: Vec<_> = recorded
        .iter()
        .map(|event| event.as_ref().and_then(|event| event["picks"]["lair"].as_str()))
        .collect();
    assert_eq!(picks, [Some("b"), Some("c"), Some("b"), None, Some("c"), Some("c")]);
    assert_eq!(tape.replay(game), (recorded, Replay::Finished));
}

#[test]
fn identical_requests_keep_their_different_answers() {
    let game =
        |engine: &Engine| [(); 3].map(|()| pick(&engine.decide(lair("the same board"))).to_owned());
    let tape = Tape::new();
    assert_eq!(tape.record(fickle(), game), ["c", "b", "a"]);
    assert_eq!(tape.replay(game).0, ["c", "b", "a"]);
}

#[test]
fn history_marks_a_replay_and_charges_nothing() {
    let tape = Tape::new();
    tape.record(cave_lover(5), |engine| engine.decide(lair("x")));
    let (record, _) = tape.replay(|engine| {
        assert_eq!(engine.seed(), 7);
        engine.decide(lair("x"));
        engine.flush();
        engine.history().pop().unwrap()
    });
    assert_eq!(
        (path(&record.decided).as_str(), record.may_learn, record.answers),
        ("ai replayed", false, None)
    );
}

playcall::options! { enum Tactic { Chase = "Chase", Hide = "Hide" } }

#[test]
fn kinds_go_by_the_recorded_clock_whatever_the_replays_speed() {
    let game = |frame_time: Duration| {
        move |engine: &Engine| {
            let before_any_tick = engine.now();
            let mut director = Director::new(engine, DirectorPlan::new(Tactic::Chase));
            let beats = (0..200).filter(|frame: &u32| {
                engine.tick((*frame).into(), frame_time * *frame);
                director.update(|| "calm").is_some()
            });
            (beats.collect::<Vec<_>>(), before_any_tick, engine.now())
        }
    };
    let tape = Tape::new();
    let recorded = tape.record(
        SimulatedModel::answering(json!({"tactic": {"choice": "Hide"}}), ms(250)),
        game(ms(100)),
    );
    assert_eq!(recorded.0, [3, 63, 123, 183]);
    assert_eq!(tape.replay(game(ms(1))), (recorded, Replay::Finished));
}

#[test]
fn inputs_and_scopes_come_again() {
    let game = |pressed: &'static str| {
        move |engine: &Engine| {
            let (first, second, lobby) = (
                engine.scope("match"),
                engine.scope("match"),
                engine.scope(ScopeSettings::new("lobby").live()),
            );
            assert_eq!(lobby.replay(), None);
            let keys = (0..3).map(|frame| {
                engine.tick(frame, ms(frame));
                (
                    engine.inputs(Vec::from_iter((frame == 1).then(|| pressed.to_owned()))),
                    engine.inputs(vec![pressed.len()]),
                )
            });
            (
                keys.collect::<Vec<_>>(),
                [second, first].map(|scope| pick(&scope.decide(lair("x"))).to_owned()),
            )
        }
    };
    let tape = Tape::new();
    let recorded = tape.record(fickle(), game("jump"));
    assert_eq!(recorded.0[1], (vec!["jump".to_owned()], vec![4]));
    assert_eq!(tape.replay(game("not this")), (recorded, Replay::Finished));
}

fn one_ask(frame: u64, state: Value, then: fn(&Ticket)) -> impl Fn(&Engine) {
    move |engine| {
        engine.decide(lair("opening"));
        tick(engine, 0..=frame);
        let ticket = engine.ask(lair(state.clone()));
        then(&ticket);
        tick(engine, frame + 1..=50);
        assert!(ticket.poll().is_some());
    }
}

#[test]
fn a_divergence_names_the_first_decision_that_differs() {
    let (tape, state) = (Tape::new(), || json!({"air": "low", "eels": 3}));
    tape.record(cave_lover(100), one_ask(10, state(), |_| {}));
    let says = |game: &dyn Fn(&Engine), frame, wanted: &str| {
        let divergence = tape.divergence(game);
        assert_eq!((divergence.number, divergence.frame, &*divergence.kind), (2, frame, "untyped"));
        assert!(divergence.to_string().contains(wanted), "{divergence}");
    };
    says(&one_ask(10, json!({"air": "high", "eels": 3}), |_| {}), 10, "state.air differs");
    says(&one_ask(9, state(), |_| {}), 9, "asked on frame 10");
    says(&one_ask(12, state(), |_| {}), 11, "it was not asked");
    says(&one_ask(10, state(), Ticket::cancel), 10, "ends at a tick, on frame 20");
    says(
        &one_ask(10, state(), |ticket| _ = ticket.withdraw("lair", "c")),
        20,
        "has been withdrawn",
    );

    let reordered = json!(HashMap::from([("eels", json!(3.0)), ("air", json!("low"))]));
    assert_eq!(tape.replay(one_ask(10, reordered, |_| {})).1, Replay::Finished);
}

#[test]
fn past_the_end_or_a_divergence_the_floor_answers() {
    let tape = Tape::new();
    tape.record(cave_lover(0), |engine| engine.decide(lair("x")));
    let (after, status) = tape.replay(|engine| ["x", "y"].map(|state| engine.decide(lair(state))));
    assert_eq!(
        (after[0].how, pick(&after[1]), after[1].why, status),
        (How::Replayed, "b", Some(Why::NoAi), Replay::Finished)
    );
    let (astray, _) = tape.replay(|engine| engine.scope("other").decide(lair("x")));
    assert!(pick(&astray) == "b" && astray.message.unwrap().contains("no such scope"));
}

#[test]
fn a_recording_that_was_cut_off_plays_up_to_the_cut() {
    let tape = Tape::new();
    let game =
        |engine: &Engine| ["x", "y"].map(|state| pick(&engine.decide(lair(state))).to_owned());
    tape.record(cave_lover(0), game);
    let whole = fs::read(tape.path()).unwrap();
    fs::write(tape.path(), &whole[..whole.len() - 9]).unwrap();
    assert_eq!(tape.replay(game), (["c".to_owned(), "b".to_owned()], Replay::Finished));
}

#[test]
fn other_files_are_refused_and_never_overwritten() {
    let tape = Tape::new();
    assert!(tape.refusal().starts_with("cannot replay"));
    let header = |v| format!("{{\"playcall\":\"recording\",\"v\":{v}}}\n");
    for (text, wanted) in [
        (header(2), "version 2"),
        (header(1) + "{\"s\":0}\n", "line 2 is damaged"),
        ("my novel".to_owned(), "not a recording"),
    ] {
        fs::write(tape.path(), text).unwrap();
        assert!(tape.refusal().contains(wanted), "{}", tape.refusal());
    }
    assert!(Tape::builder(fickle()).record(tape.path()).build().is_err());
    assert_eq!(fs::read_to_string(tape.path()).unwrap(), "my novel");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_run_replays(steps in prop::collection::vec((0..10_u8, 0..4_usize), 1..120)) {
        let game = |engine: &Engine| {
            let (mut frame, mut time, mut log) = (0, 0, Vec::new());
            let mut tickets: [Option<Ticket>; 4] = Default::default();
            for (step, slot) in &steps {
                let ticket = &mut tickets[*slot];
                let ask = |state: String, rules| Some(engine.ask(lair(state).with(rules)));
                match step {
                    0 => *ticket = ask(slot.to_string(), Rules::new().sample().reuse_for_frames(3)),
                    1 => *ticket = ask(frame.to_string(), Rules::new().deadline_frames(2)),
                    2 => ticket.iter().for_each(Ticket::cancel),
                    3 => log.push(json!(ticket.as_ref().map(|ticket| ticket.withdraw("lair", "c")))),
                    4 => log.extend(ticket.take().map(|ticket| seen(&ticket.wait()))),
                    _ => {
                        let rewinds = (*step, *slot) == (9, 3);
                        frame = if rewinds { frame / 2 } else { frame + *slot as u64 };
                        time += 17;
                        engine.tick(frame, ms(time));
                    }
                }
                log.push(tickets.iter().map(|ticket| ticket.as_ref()?.poll().map(seen)).collect());
            }
            log
        };
        let tape = Tape::new();
        let recorded = tape.record(fickle(), game);
        prop_assert_eq!(tape.replay(game), (recorded, Replay::Finished));
    }
}
