use playcall::provider::Failure;
use playcall::{
    Choose, Config, Decided, Decision, Engine, Pick, Picks, Question, Questions, Request, Rules,
    SimulatedModel, State, Untyped, Value, json,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

fn three_questions() -> Questions {
    Questions::new()
        .with(
            "lair",
            Question::choice("Where?", [("wreck", "In the hull"), ("reef", "On the reef")]),
        )
        .with("surge", Question::yes_no("Start a current?"))
        .with("murk", Question::score("How cloudy?", ["Clear", "Hazy", "Black"]))
}

#[test]
fn a_result_has_the_documented_shape() {
    let answers = json!({
        "lair": {"type": "choice", "choice": "reef", "probabilities": {"reef": 0.8, "wreck": 0.2}},
        "surge": {"type": "noul", "noul": 0.11},
        "murk": {"type": "score", "score": 0.7, "probabilities": {"0": 0.4, "1": 0.5, "2": 0.1}},
    });
    let engine = Engine::simulated(SimulatedModel::answering(answers, ms(118))).unwrap();
    assert_eq!(
        json!(engine.decide(Untyped::new("dusk", &three_questions()))).to_string(),
        r#"{"by":"ai","how":"asked","picks":{"lair":"reef","surge":false,"murk":0.7},"p":{"lair":{"wreck":0.2,"reef":0.8},"surge":{"yes":0.11},"murk":{"0":0.4,"1":0.5,"2":0.1}},"ms":118}"#
    );
}

#[test]
fn the_floor_merges_pick_by_pick() {
    let mut game = Game::new(SimulatedModel::answering(json!({"surge": {"noul": 0.9}}), ms(10)));
    let floor = Picks::new().with("lair", "reef").with("surge", false);
    let decided = game.decide(Untyped::new("dusk", &three_questions()).or(floor));
    assert_eq!(path(&decided), "ai asked");
    assert_eq!(json!(decided.picks), json!({"lair": "reef", "surge": true, "murk": 0.0}));
    assert_eq!(decided.filled, ["lair", "murk"]);
}

#[test]
fn an_illegal_floor_pick_becomes_the_first_option_no_or_the_lowest_level() {
    let engine = Engine::new(Config::shipped()).unwrap();
    let floor =
        Picks::new().with("lair", "moon").with("surge", "yes").with("murk", 7).with("extra", true);
    let decided = engine.decide(Untyped::new("dusk", &three_questions()).or(floor));
    assert_eq!(path(&decided), "floor default no-ai");
    assert_eq!(json!(decided.picks), json!({"lair": "wreck", "surge": false, "murk": 0.0}));
    assert_eq!(decided.filled, ["lair", "surge", "murk"]);
}

#[test]
fn a_failed_call_gives_the_floor_and_the_cause() {
    let mut game =
        Game::new(SimulatedModel::scripted(|_| (ms(10), Err(Failure::refused("no such model")))));
    let decided = game.decide(lair(1));
    assert_eq!((pick(&decided), path(&decided).as_str()), ("b", "floor default error"));
    assert!(decided.message.unwrap().contains("no such model"));
}

playcall::options! {
    enum Tactic {
        Ambush = "Hide and wait",
        Charge = "Rush in",
        Idle,
    }
}

#[test]
fn an_enum_is_a_choices_options() {
    let answers = json!({"choice": {"probabilities": {"Ambush": 0.1, "Charge": 0.9}}});
    let mut game = Game::new(SimulatedModel::answering(answers, ms(10)));
    let choose = Choose::new("dusk", "What now?", Tactic::Idle);
    assert_eq!(game.decide(choose.clone()).answer, Tactic::Charge);
    assert_eq!(
        game.last_record().request.unwrap()["questions"]["choice"]["criteria"],
        json!({"Ambush": "Hide and wait", "Charge": "Rush in", "Idle": null})
    );

    let ticket = game.engine.ask(choose.clone());
    assert!(ticket.withdraw_variant(Tactic::Charge));
    assert_eq!(ticket.wait().answer, Tactic::Ambush);

    let lone = game.decide(choose.among([Tactic::Ambush]));
    assert_eq!((lone.answer, path(&lone).as_str()), (Tactic::Ambush, "floor no-question"));
    assert_eq!(game.model.calls(), 2);
}

/// Doors from nearest to farthest.
struct Escape(Vec<&'static str>);

impl Decision for Escape {
    type Answer = usize;
    const KIND: &'static str = "escape";

    fn request(&self) -> Request {
        let doors = Question::choice("Which door?", self.0.iter().map(|door| (*door, ())));
        Request::new(State::of("smoke"), Questions::new().with("door", doors))
    }

    fn floor(&self, legal: &Questions) -> Picks {
        let farthest = self.0.iter().rfind(|door| legal.offers("door", door)).unwrap();
        Picks::new().with("door", *farthest)
    }

    fn answer(&self, decided: &Decided) -> usize {
        self.0.iter().position(|door| decided.picks.choice("door") == Some(door)).unwrap()
    }

    fn record(&self, answer: &usize) -> Option<Value> {
        Some(json!({ "rank": answer }))
    }
}

#[test]
fn a_kinds_floor_is_taken_over_the_options_still_legal() {
    let mut game = Game::new(cave_lover(60_000));
    let ticket = game
        .engine
        .ask(Escape(vec!["hatch", "stairs", "gate"]).with(Rules::new().deadline(ms(50))));
    ticket.withdraw("door", "gate");
    assert_eq!(game.land(&ticket).answer, 1);
    game.play(2000);
    let record = game.last_record();
    assert_eq!((record.kind.as_str(), record.detail), ("escape", Some(json!({"rank": 1}))));
}

fn any_json() -> impl Strategy<Value = Value> {
    let word = || {
        let words =
            ["choice", "probabilities", "noul", "score", "wreck", "reef", "0", "1", "2", "x"];
        prop::sample::select(words.to_vec())
    };
    let number =
        prop_oneof![0.0..1.0, -3.0..300.0, Just(0.0), Just(f64::MAX), Just(f64::MIN_POSITIVE)];
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        number.prop_map(Value::from),
        word().prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 32, 6, move |inner| {
        prop::collection::vec((word(), inner), 0..8).prop_map(Value::from_iter)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_reply_and_no_floor_yields_an_illegal_pick(
        [lair, surge, murk, own] in [any_json(), any_json(), any_json(), any_json()],
        withdraw: bool,
    ) {
        let answers = json!({"lair": lair, "surge": surge, "murk": murk});
        let engine = Engine::simulated(SimulatedModel::answering(answers, ms(1))).unwrap();
        let floor = Picks::from_value(&json!({"lair": own, "surge": own, "murk": own}));
        let ticket = engine.ask(Untyped::new("dusk", &three_questions()).or(floor).with(Rules::new().sample()));
        if withdraw {
            ticket.withdraw("lair", "wreck");
        }
        let picks = ticket.wait().picks;
        prop_assert!(picks.choice("lair") == Some("reef") || !withdraw && picks.choice("lair") == Some("wreck"));
        prop_assert!(matches!(picks.get("surge"), Some(Pick::YesNo(_))));
        prop_assert!((0.0..=2.0).contains(&picks.score("murk").unwrap()));
    }
}
