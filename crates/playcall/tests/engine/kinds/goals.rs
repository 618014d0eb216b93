use playcall::goals::{Chooser, Goal, GoalStyle};
use playcall::provider::{Failure, Price, Profile};
use playcall::{Config, Engine, How, SimulatedModel, Usd, Value, Why, json};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

fn style() -> GoalStyle {
    GoalStyle::new("Ada is a miner who wants a full cart. What is her best next move?")
}

fn goals(distances: &[(&'static str, f64)]) -> Vec<Goal<&'static str>> {
    distances.iter().map(|(id, far)| Goal::new(*id, *far, format!("Dig the {id}"))).collect()
}

fn two() -> Vec<Goal<&'static str>> {
    goals(&[("tin", 2.0), ("gold", 9.0)])
}

fn leaning(a: f64, b: f64) -> SimulatedModel {
    SimulatedModel::answering(json!({"next": {"probabilities": {"A": a, "B": b}}}), ms(10))
}

#[test]
fn the_request_is_byte_equal_to_the_stored_copy() {
    let game = Game::new(leaning(0.9, 0.1));
    let goals = [
        Goal::new(1, 10.6, "Search the flooded shaft, north of Ada")
            .failures(1)
            .lore("Shafts hold lost tools"),
        Goal::new(2, 4, "Dig the copper seam, west of Ada"),
    ];
    let state = json!({"zone": "upper gallery", "lamp_oil": 14.0, "carts_filled": 2});
    Chooser::new(&game.engine, style().failure_penalty(5.0)).choose(&state, goals);
    let sent = game.last_record().request.unwrap().to_string();
    assert_eq!(sent, include_str!("goals.golden.json").trim_end());
}

#[test]
fn the_shortlist_is_the_cheapest_six_within_the_margin() {
    let listed = |style: GoalStyle, goals: Vec<Goal<&'static str>>| -> String {
        style.choice("", goals).shortlist().map(|(_, id)| *id).collect()
    };
    let spread =
        || goals(&[("c", 25.0), ("x", f64::INFINITY), ("a", 5.0), ("d", 25.1), ("b", 5.0)]);
    assert_eq!(listed(style(), spread()), "abc");
    assert_eq!(listed(style().margin(0.0), spread()), "ab");
    let many = goals(&["a", "b", "c", "d", "e", "f", "g"].map(|id| (id, 1.0)));
    assert_eq!(listed(style(), many), "abcdef");

    let failing = |times| vec![Goal::new("a", 1, "A").failures(times), Goal::new("b", 900, "B")];
    assert_eq!(listed(style(), failing(4)), "a");
    assert_eq!(listed(style().give_up_at(4), failing(4)), "b");
}

#[test]
fn fewer_than_two_distinct_goals_are_no_question() {
    let game = Game::new(leaning(0.0, 1.0));
    let chooser = Chooser::new(&game.engine, style());
    let twice = chooser.choose("", goals(&[("tin", 2.0), ("tin", 3.0)]));
    assert_eq!((twice.answer, twice.how), (Some("tin"), How::NoQuestion));
    let none = chooser.choose("", goals(&[("tin", f64::NAN)]));
    assert_eq!((none.answer, none.how), (None, How::NoQuestion));
    assert_eq!((game.model.calls(), game.engine.history().len()), (0, 2));
}

#[test]
fn reuse_follows_the_goals_as_the_bot_walks_and_ends_after_1800_frames() {
    let mut game = Game::new(leaning(0.1, 0.9));
    let chooser = Chooser::new(&game.engine, style());
    assert_eq!(game.land(&chooser.ask("here", two())).answer, Some("gold"));

    let walked = || goals(&[("tin", 8.0), ("gold", 3.0)]);
    game.play(17_990);
    let reused = game.land(&chooser.ask("there", walked()));
    assert_eq!((reused.how, reused.answer), (How::Reused, Some("gold")));
    assert_eq!(reused.p.get("next", "A"), Some(0.9), "gold is now option A");
    assert_eq!(game.land(&chooser.ask("there", walked())).how, How::Asked);
}

#[test]
fn guards_leave_the_own_pick_but_do_not_stop_reuse() {
    let price = Price::per_million(Usd::from_nanos(1_000_000_000), Usd::ZERO);
    for (guard, refused) in [
        ("usd_per_run = 0.001", "floor default budget"),
        ("asks_per_minute = 1", "floor throttled pace"),
    ] {
        let model = leaning(0.0, 1.0).with_profile(Profile::hosted("paid").price(price));
        let game = Game::with(config(&format!("[guards]\n{guard}")), model);
        let chooser = Chooser::new(&game.engine, style());
        assert_eq!(path(&chooser.choose("", two())), "ai asked");
        assert!(game.last_record().cost > Usd::ZERO);

        let other = chooser.choose("", goals(&[("coal", 1.0), ("iron", 2.0)]));
        assert_eq!((path(&other).as_str(), other.answer), (refused, Some("coal")));
        assert_eq!(path(&chooser.choose("", two())), "ai reused");
    }
}

#[test]
fn a_failed_call_leaves_the_own_pick_with_the_reason() {
    let game = Game::new(SimulatedModel::scripted(|_| (ms(5), Err(Failure::refused("no thanks")))));
    assert_eq!(Chooser::new(&game.engine, style()).choose("", two()).answer, Some("tin"));
    let recorded = game.last_record().decided;
    assert_eq!(path(&recorded), "floor default error");
    assert_eq!(recorded.message.as_deref(), Some("no thanks"));
}

#[test]
fn a_split_opinion_is_sampled_unless_the_model_is_small() {
    let gold_picks = |model: SimulatedModel| {
        let chooser = Chooser::new(&Game::new(model).engine, style());
        let picks: Vec<_> = (0..400).map(|_| chooser.choose("", two())).collect();
        (picks.iter().filter(|d| d.answer == Some("gold")).count(), picks[0].why)
    };
    assert!(matches!(gold_picks(leaning(0.69, 0.31)), (130..190, None)));
    assert_eq!(gold_picks(leaning(0.70, 0.30)), (0, None));
    let small = |a, b| leaning(a, b).with_profile(Profile::local("small").small());
    assert_eq!(gold_picks(small(0.35, 0.65)), (0, Some(Why::Unsure)));
    assert_eq!(gold_picks(small(0.2, 0.8)), (400, None));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn with_no_model_the_bot_does_as_it_would_alone(
        scored in prop::collection::vec((0_u32..30, 0_u32..3), 0..12),
    ) {
        let alone = (0..scored.len()).min_by_key(|at| scored[*at].0 + 100 * scored[*at].1);
        let goal = |(at, (far, fails)): (usize, &(u32, u32))| Goal::new(at, *far, "Dig").failures(*fails);
        let chooser = Chooser::new(&Engine::new(Config::shipped()).unwrap(), style());
        prop_assert_eq!(chooser.choose(&Value::Bool(true), scored.iter().enumerate().map(goal)).answer, alone);
    }
}
