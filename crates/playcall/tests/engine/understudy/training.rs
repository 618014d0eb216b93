use playcall::goals::{Goal, GoalStyle};
use playcall::understudy::{BadFile, Skipped};
use playcall::{Decision, Engine};
use proptest::prelude::*;

use super::*;

fn engine(rows: impl IntoIterator<Item = Value>) -> Engine {
    Engine::simulated(lessons(rows).train(0, |_| {}).unwrap().0).unwrap()
}

fn answered(model: &str) -> Value {
    json!({
        "model": model,
        "state": {},
        "questions": tactic(),
        "answers": {"tactic": {"probabilities": {"fight": 0.3, "flee": 0.7}}},
    })
}

#[test]
fn the_report_is_of_held_out_runs_and_the_same_seed_gives_the_same_file() {
    let lessons = lessons((0..1000).map(case));
    let mut done = Vec::new();
    let (understudy, report) = lessons.train(0, |share| done.push(share)).unwrap();
    assert!(done.is_sorted() && done.last() == Some(&1.0));
    assert_eq!(understudy.to_bytes(), TRAINED.to_bytes());
    let tactic = &report.questions[0];
    assert_eq!((tactic.held_out.runs, tactic.held_out.rows, tactic.agreement), (1, 200, 0.9));
    assert!(
        (0.8..0.95).contains(&tactic.sure_share) && tactic.calibration_error < 0.05,
        "{tactic:?}"
    );
    assert_eq!(tactic.features[0].name, "guard.health");
}

#[test]
fn what_only_one_run_knows_does_not_flatter_the_report() {
    let row = |n: u64| {
        json!({
            "run": n / 30,
            "state": {"map": format!("map{}", n / 30)},
            "questions": tactic(),
            "expect": {"tactic": if (n / 30).is_multiple_of(3) { "flee" } else { "fight" }},
        })
    };
    let (_, report) = lessons((0..1800).map(row)).train(0, |_| {}).unwrap();
    assert!(report.questions[0].agreement < 0.9, "{report:?}");
}

#[test]
fn it_learns_a_teachers_probabilities_for_every_type() {
    let questions = tactic()
        .with("alarm", Question::yes_no("Alarm?"))
        .with("fear", Question::score("Afraid?", ["No", "A bit", "Very"]));
    let state = |n: u64| {
        json!({
            "eels": Vec::from_iter((0..n % 7).map(|at| json!({"at": (n * 13 + at * 29) % 50}))),
            "dark": n.is_multiple_of(2),
        })
    };
    let row = |n: u64| {
        let is_near =
            state(n)["eels"].as_array().unwrap().iter().any(|eel| eel["at"].as_u64() < Some(10));
        let answers = json!({
            "tactic": {
                "probabilities": if is_near { json!({"fight": 0.2, "flee": 0.8}) } else { json!({"fight": 0.9, "flee": 0.1}) },
            },
            "alarm": {"noul": if n.is_multiple_of(2) { 0.7 } else { 0.1 }},
            "fear": {
                "probabilities": if n % 7 > 3 { json!({"1": 0.5, "2": 0.5}) } else { json!({"0": 1}) },
            },
        });
        json!({
            "model": "clef-flash",
            "state": state(n),
            "questions": questions,
            "answers": answers,
        })
    };
    let eels = json!([{"at": 40}, {"at": 33}, {"at": 21}, {"at": 47}, {"at": 12}, {"at": 3}]);
    let p = engine((0..400).map(row))
        .decide(Untyped::new(&json!({"eels": eels, "dark": true}), &questions))
        .p;
    for (question, outcome, wanted) in
        [("tactic", "flee", 0.8), ("alarm", "yes", 0.7), ("fear", "2", 0.5)]
    {
        assert!((p.get(question, outcome).unwrap() - wanted).abs() < 0.05, "{p:?}");
    }
}

#[test]
fn it_reads_options_that_change_at_every_ask_from_their_sentences() {
    let style = GoalStyle::new("What next?").margin(999.0).failure_penalty(0.0);
    let goal = |id: u64, metal, distance: u64, failures| {
        Goal::new(id, distance as f64, format!("Dig the {metal} seam")).failures(failures)
    };
    let row = |n: u64| {
        let facts = |id: u64| {
            (
                (n >> id).is_multiple_of(2),
                (n * 31 + id * 17) % 53 + 1,
                (n / 8 + id).is_multiple_of(3),
            )
        };
        let goals = (0..3).map(|id| {
            goal(id, if facts(id).0 { "gold" } else { "tin" }, facts(id).1, facts(id).2.into())
        });
        let choice = style.choice("", goals);
        let (best, _) = choice
            .shortlist()
            .min_by_key(|(_, id)| (facts(**id).2, !facts(**id).0, facts(**id).1))
            .unwrap();
        json!({"state": "", "questions": choice.request().questions(), "expect": {"next": best}})
    };
    let goals = [
        goal(1, "tin", 2, 0),
        goal(2, "gold", 5, 1),
        goal(3, "gold", 11, 0),
        goal(4, "gold", 44, 0),
    ];
    assert_eq!(
        engine((0..600).map(row))
            .decide(style.choice("", goals).with(playcall::Rules::new().likeliest()))
            .answer,
        Some(3)
    );
}

#[test]
fn it_compares_numbers_and_follows_an_options_id_into_the_state() {
    let targets = |ids: [String; 2]| {
        Questions::new().with("target", Question::choice("Who?", ids.map(|id| (id, Value::Null))))
    };
    let ask = |n: u64, first: u64, second: u64| {
        let ids = [format!("unit_{n}"), format!("unit_{}", n + 5000)];
        let state =
            json!({"units": [{"id": ids[1], "health": second}, {"id": ids[0], "health": first}]});
        json!({
            "state": state,
            "questions": targets(ids.clone()),
            "expect": {"target": ids[usize::from(second < first)]},
        })
    };
    let engine = engine((0..300).map(|n| ask(n, n * 37 % 101, n * 53 % 103)));
    let pick = |first, second| {
        engine.decide(Untyped::from_value(&ask(999, first, second))).picks.to_string()
    };
    assert_eq!([pick(700, 720), pick(720, 700)], ["target: unit_999", "target: unit_5999"]);
}

#[test]
fn a_correction_beats_the_models_answers_to_the_same_ask() {
    let row = |n: u64| {
        let mut row = answered("clef");
        row["state"] = json!({"room": format!("room{}", n % 5)});
        row
    };
    let correction =
        json!({"state": {"room": "room3"}, "questions": tactic(), "expect": {"tactic": "fight"}});
    let engine = engine((0..500).map(row).chain([correction]));
    let pick =
        |room| engine.decide(Untyped::new(&json!({"room": room}), &tactic())).picks.to_string();
    assert_eq!([pick("room3"), pick("room2")], ["tactic: fight", "tactic: flee"]);
}

/// Field failure 15.
#[test]
fn only_the_real_answers_of_a_permitted_teacher_are_learned() {
    let history = |changes: Value| {
        let mut row = json!({
            "by": "ai",
            "how": "asked",
            "model": "clef",
            "may_learn": true,
            "mock": false,
            "request": {"state": {}, "questions": tactic()},
            "answers": {"tactic": {"probabilities": {"fight": 1}}},
        });
        row.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        row
    };
    let fakes = [
        (json!({"by": "floor", "why": "slow"}), Skipped::Floor),
        (json!({"how": "reused"}), Skipped::Reused),
        (json!({"joined": true}), Skipped::Reused),
        (json!({"how": "replayed"}), Skipped::Replayed),
        (json!({"mock": true}), Skipped::Mock),
        (json!({"by": "understudy"}), Skipped::Understudy),
        (
            json!({"model": "jev-1.13.0", "may_learn": false}),
            Skipped::NotPermitted("jev-1.13.0".into()),
        ),
        (json!({"may_learn": false}), Skipped::NotPermitted("clef".into())),
        (json!({"request": null}), Skipped::NoRequest),
        (json!({"answers": {"tactic": {"choice": "fight"}}}), Skipped::NoProbabilities),
    ];
    for (fake, reason) in &fakes {
        assert_eq!(Vec::from_iter(lessons([history(fake.clone())]).skipped()), [(reason, 1)]);
    }
    let real =
        history(json!({"answers": {"tactic": {"probabilities": {"fight": 0.1, "flee": 0.9}}}}));
    let rows = (0..30)
        .flat_map(|_| fakes.iter().map(|(fake, _)| history(fake.clone())).chain([real.clone()]));
    let flee =
        engine(rows).decide(Untyped::new(&json!({}), &tactic())).p.get("tactic", "flee").unwrap();
    assert!((flee - 0.9).abs() < 0.02, "{flee}");
}

#[test]
fn may_learn_permits_that_provider_alone() {
    let rows = |config: &str, model| {
        let mut lessons = crate::support::config(config).lessons();
        lessons.add(&answered(model)).unwrap();
        lessons.rows()
    };
    let permitted = "providers.typesafe.may_learn = true";
    assert_eq!(
        [
            rows("", "jev-1.13.0"),
            rows(permitted, "jev-1.13.0"),
            rows(permitted, "claude-haiku-4-5")
        ],
        [0, 1, 0]
    );
    assert_eq!(rows("", "@cf/cloudflare/clef-flash"), 1);
}

#[test]
fn a_file_with_any_byte_changed_or_missing_is_refused() {
    let bytes = TRAINED.to_bytes();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 0x10;
        assert!(
            Understudy::from_bytes(&changed).is_err()
                && Understudy::from_bytes(&bytes[..at]).is_err()
        );
    }
    assert_eq!(Understudy::from_bytes(b"{}").unwrap_err(), BadFile::NotAnUnderstudy);
    let as_text: Vec<u8> = bytes.iter().copied().filter(|byte| *byte != b'\r').collect();
    assert_eq!(Understudy::from_bytes(&as_text).unwrap_err(), BadFile::Damaged);
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        "(fight|flee|[-.0-9a-cÉ ]{0,9})".prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 24, 5, |inner| {
        let fields =
            prop::collection::vec(("a|b|fight", inner.clone()), 0..4).prop_map(Value::from_iter);
        prop_oneof![prop::collection::vec(inner, 0..6).prop_map(Value::from), fields]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: prop::test_runner::RngSeed::Fixed(8),
        ..Default::default()
    })]

    #[test]
    fn any_states_train_to_a_file_that_opens_and_answers(states in prop::collection::vec(any_json(), 20..40)) {
        let row = |(n, state): (usize, &Value)| json!({
            "state": [state],
            "questions": tactic(),
            "expect": {"tactic": if n % 3 == 0 { "flee" } else { "fight" }},
        });
        let (understudy, _) = lessons(states.iter().enumerate().map(row)).train(0, |_| {}).unwrap();
        let engine = Engine::simulated(Understudy::from_bytes(&understudy.to_bytes()).unwrap()).unwrap();
        for state in &states {
            let total: f64 = engine.decide(Untyped::new(&[state], &tactic())).p.of("tactic").map(|(_, p)| p).sum();
            prop_assert!((total - 1.0).abs() < 0.002);
        }
    }
}
