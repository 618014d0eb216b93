//! Training that can be trusted: it reads in the game what it read in training, learns near ties,
//! knows what it has not seen, and says what it learned from.

use playcall::understudy::Skipped;
use playcall::{By, Engine, Picks, SimulatedModel};
use rand::prelude::*;

use super::*;
use crate::support::{config, ms};

fn trained(rows: impl IntoIterator<Item = Value>) -> Understudy {
    lessons(rows).train(0, |_| {}).unwrap().0
}

fn marked(state: Value, pick: &str) -> Value {
    json!({"state": state, "questions": tactic(), "expect": {"tactic": pick}})
}

fn line(state: Value, changes: Value) -> Value {
    let flees = state["health"].as_u64() < Some(40);
    let mut line = json!({
        "by": "ai", "how": "asked", "game": "keep", "kind": "untyped", "model": "clef", "may_learn": true,
        "request": {"state": state, "questions": tactic()},
        "answers": {"tactic": {"probabilities": {"flee": f64::from(flees), "fight": f64::from(!flees)}}},
    });
    line.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    line
}

fn pick(understudy: &Understudy, state: Value) -> String {
    let decided =
        Engine::simulated(understudy.clone()).unwrap().decide(Untyped::new(&state, &tactic()));
    decided.picks.choice("tactic").unwrap().to_owned()
}

#[test]
fn a_players_name_reads_as_it_did_in_history_in_the_state_the_facts_and_the_question() {
    let trust = |who: &str| {
        Questions::new().with("trust", Question::yes_no(format!("Does the guard trust {who}?")))
    };
    for field in ["state", "facts"] {
        let ask = |who: &str, nearest: &str| {
            let mut ask =
                json!({"state": {}, "questions": trust(who), "expect": {"trust": nearest == who}});
            ask[field] = json!({"nearest": nearest});
            ask
        };
        let rows =
            (0..500).map(|n| ask("[player]", ["[player]", "wolf", "deer", "crate", "crow"][n % 5]));
        let engine = Engine::simulated(trained(rows)).unwrap();
        engine.set_player_names(["Zelda"]);
        for (nearest, wanted) in [("Zelda", "trust: yes"), ("wolf", "trust: no")] {
            let decided = engine.decide(Untyped::from_value(&ask("Zelda", nearest)));
            assert_eq!(
                (decided.by, decided.picks.to_string().as_str()),
                (By::Understudy, wanted),
                "{field}"
            );
        }
    }
}

#[test]
fn large_states_take_little_more_memory_than_their_text() {
    let mut dice = StdRng::seed_from_u64(3);
    let mut grid = || [(); 32].map(|()| [(); 32].map(|()| dice.random_range(0..10)));
    let rows = Vec::from_iter(
        (0..400).map(|n| marked(json!({"grid": grid()}), ["flee", "fight"][n % 2]).to_string()),
    );
    let used = allocation_counter::measure(|| {
        trained(rows.iter().map(|row| serde_json::from_str(row).unwrap()));
    });
    let input = rows.iter().map(String::len).sum::<usize>() as u64;
    assert!(used.bytes_max < 10 * input, "{} bytes for {input}", used.bytes_max);
}

#[test]
fn a_teacher_that_is_nearly_torn_is_learned_with_any_seed_and_the_report_says_how_well() {
    let questions = Questions::new().with(
        "act",
        Question::choice("Act?", [("flee", "Run"), ("fight", "Attack"), ("hide", "Duck")]),
    );
    let mut dice = StdRng::seed_from_u64(4);
    let mut row = |n: u32| {
        let (hp, foes, ammo) =
            (dice.random_range(0..100), dice.random_range(0..6), dice.random_range(0..30));
        let (best, [flee, fight, hide]) = match (foes, hp) {
            (5.., _) => ("hide", [0.017, 0.017, 0.966]),
            (_, ..20) => ("flee", [0.47, 0.467, 0.063]),
            _ => ("fight", [0.467, 0.47, 0.063]),
        };
        json!({
            "run": n / 30, "model": "clef-flash", "best": best, "questions": questions,
            "state": {"hp": hp, "foes": foes, "ammo": ammo},
            "answers": {"act": {"probabilities": {"flee": flee, "fight": fight, "hide": hide}}},
        })
    };
    let (lessons, fresh) =
        (lessons(Vec::from_iter((0..900).map(&mut row))), Vec::from_iter((0..500).map(row)));
    for seed in 0..12 {
        let (understudy, report) = lessons.train(seed, |_| {}).unwrap();
        let engine = Engine::simulated(understudy).unwrap();
        let agrees = |row: &&Value| {
            engine.decide(Untyped::from_value(row)).picks.choice("act") == row["best"].as_str()
        };
        let (real, said) =
            (fresh.iter().filter(agrees).count() as f64 / 500.0, report.questions[0].agreement);
        assert!(
            real >= 0.96 && (real - said).abs() <= 0.05,
            "seed {seed}: {real}, and it said {said}"
        );
    }
}

#[test]
fn words_that_it_never_saw_in_a_field_that_it_relies_on_go_to_the_model() {
    let healths = ["badly hurt", "in perfect health", "healthy", "unharmed"];
    let shapes: [fn(&str, &str) -> Value; 2] = [
        |health, map| json!({"guard": health, "map": map}),
        |health, map| json!({"guards": [{"feels": health}], "map": map}),
    ];
    for state in shapes {
        let row = |n: usize| {
            marked(
                state(healths[n % 4], ["moor", "fen", "tor"][n % 3]),
                if n.is_multiple_of(4) { "flee" } else { "fight" },
            )
        };
        let engine = Engine::builder(config("providers.quick = { kind = 'custom', audit = 0.0 }"))
            .register("quick", trained((0..800).map(row)))
            .register(
                "model",
                SimulatedModel::answering(json!({"tactic": {"choice": "flee"}}), ms(10)),
            )
            .route(["quick", "model"])
            .without_threads()
            .build()
            .unwrap();
        let is_sure = |health, map| {
            engine.decide(Untyped::new(&state(health, map), &tactic())).by == By::Understudy
        };
        assert!(is_sure("healthy", "moor") && is_sure("Badly Hurt", "a new map"));
        assert!(!is_sure("mortally wounded", "moor"));
    }
}

/// `exp` and `log` come from a library and not from the platform, so these bytes are the same on all.
#[test]
fn the_same_rows_give_the_same_file_on_every_platform() {
    assert_eq!(TRAINED.name(), "understudy-9e39c4eb");
}

#[test]
fn reused_answers_teach_when_fresh_ones_are_few() {
    let row = |n: u64| {
        line(json!({"health": n % 4 * 25}), json!({"how": if n < 4 { "asked" } else { "reused" }}))
    };
    let (understudy, report) = lessons((0..400).map(row)).train(0, |_| {}).unwrap();
    assert_eq!((report.questions[0].rows, report.questions[0].reused), (400, 396));
    assert_eq!(
        [25, 50].map(|health| pick(&understudy, json!({"health": health}))),
        ["flee", "fight"]
    );
}

#[test]
fn a_question_or_an_option_that_was_reworded_during_the_log_is_reported() {
    let reworded = |later: Question| {
        let row = |n: u64| {
            let mut row = line(json!({"health": n}), json!({}));
            if n >= 60 {
                row["request"]["questions"]["tactic"] = json!(later);
            }
            row
        };
        let report = lessons((0..100).map(row)).train(0, |_| {}).unwrap().1;
        Vec::from_iter(report.reworded.iter().map(ToString::to_string)).concat()
    };
    let asked = |words, flee| Question::choice(words, [("fight", "Attack"), ("flee", flee)]);
    assert_eq!(reworded(asked("What now?", "Run")), "");
    assert!(
        reworded(asked("And now?", "Run"))
            .ends_with(r#""What now?" in 60 rows, "And now?" in 40 rows"#)
    );
    assert!(
        reworded(asked("What now?", "Bolt"))
            .starts_with(r#"tactic: the option "flee" was reworded"#)
    );
}

#[test]
fn from_the_floor_it_learns_the_scripts_picks_and_never_reads_them() {
    let row = |n: u64| {
        let floor = json!({"tactic": if n % 100 > 70 { "flee" } else { "fight" }});
        line(
            json!({"health": n % 100}),
            json!({"floor": floor, "by": if n == 0 { "forced" } else { "ai" }}),
        )
    };
    let mut lessons = Config::shipped().lessons().of_the_floor();
    (0..500).for_each(|n| lessons.add(&row(n)).unwrap());
    // As the first release wrote a decision of the floor's.
    lessons
        .add(&line(json!({"health": 99}), json!({"by": "floor", "picks": {"tactic": "flee"}})))
        .unwrap();
    assert_eq!(
        (lessons.rows(), Vec::from_iter(lessons.skipped())),
        (500, vec![(&Skipped::Forced, 1)])
    );
    let engine = Engine::simulated(lessons.train(0, |_| {}).unwrap().0).unwrap();
    let ask =
        Untyped::new(&json!({"health": 90}), &tactic()).or(Picks::new().with("tactic", "fight"));
    assert_eq!(engine.decide(ask).picks.choice("tactic"), Some("flee"));
}

#[test]
fn the_filters_keep_one_game_kind_or_question() {
    let rows = |mut lessons: Lessons| {
        for changes in
            [json!({}), json!({"game": "other"}), json!({"kind": "goals"}), json!({"game": null})]
        {
            lessons.add(&line(json!({"health": 1}), changes)).unwrap();
        }
        lessons.add(&marked(json!({}), "flee")).unwrap();
        lessons.rows()
    };
    let all = || Config::shipped().lessons();
    let filtered = [
        all(),
        all().only_game("keep"),
        all().only_kind("goals"),
        all().only_question("tactic"),
        all().only_question("other"),
    ];
    assert_eq!(filtered.map(rows), [5, 3, 2, 5, 0]);
}
