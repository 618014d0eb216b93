//! The rules `skill` and `bias`.

use playcall::{
    Config, Decision, Engine, Question, Questions, Rules, SimulatedModel, Untyped, Why, json,
};

use crate::support::*;

fn model(a: f64, b: f64, c: f64) -> Engine {
    Engine::simulated(SimulatedModel::answering(chances(a, b, c), ms(0))).unwrap()
}

fn assert_shares(engine: &Engine, skill: f64, wanted: [f64; 3]) {
    const ASKS: usize = 1000;
    let ask = |_| engine.decide(lair(0).with(Rules::new().skill(skill)));
    let picks = Vec::from_iter((0..ASKS).map(ask));
    for (option, wanted) in ["a", "b", "c"].into_iter().zip(wanted) {
        let share = picks.iter().filter(|each| pick(each) == option).count() as f64 / ASKS as f64;
        assert!((share - wanted).abs() < 0.05, "at {skill}, {option} has {share}");
    }
}

#[test]
fn less_skill_makes_the_plausible_mistakes_first() {
    let engine = model(0.3, 0.0, 0.7);
    assert_shares(&engine, 1.0, [0.0, 0.0, 1.0]);
    assert_shares(&engine, 0.999_999, [0.0, 0.0, 1.0]);
    assert_shares(&engine, 2.0 / 3.0, [0.155, 0.0, 0.845]);
    assert_shares(&engine, 0.5, [0.3, 0.0, 0.7]);
    assert_shares(&engine, 0.0, [0.333; 3]);
}

#[test]
fn the_floors_pick_or_a_bare_one_is_kept_by_that_chance() {
    let floor = Engine::builder(Config::shipped()).without_threads().build().unwrap();
    assert_shares(&floor, 0.4, [0.2, 0.6, 0.2]);
    let bare = SimulatedModel::answering(json!({"lair": {"choice": "c"}}), ms(0));
    assert_shares(&Engine::simulated(bare).unwrap(), 0.7, [0.1, 0.1, 0.8]);
}

#[test]
fn bias_comes_after_withdrawals_and_before_the_least_probability() {
    let engine = model(0.2, 0.3, 0.5);
    let sure = Rules::new().least_probability(0.6);
    assert_eq!(engine.decide(lair(0).with(sure)).why, Some(Why::Unsure));
    let coward = engine.decide(lair(0).with(sure).bias("lair", "a", 7.0));
    assert_eq!((pick(&coward), coward.p.get("lair", "a")), ("a", Some(0.2)));

    let ticket = engine.ask(lair(0).bias("lair", "a", 1e300).bias("lair", "c", 0.0));
    ticket.withdraw("lair", "a");
    assert_eq!(pick(&ticket.wait()), "b");
    let nonsense =
        lair(0).bias("lair", "a", f64::NAN).bias("lair", "c", -1.0).bias("other", "a", 9.0);
    assert_eq!(pick(&engine.decide(nonsense)), "c");
}

#[test]
fn a_score_is_biased_by_level_and_with_less_skill_is_a_whole_one() {
    let answers = json!({"murk": {"probabilities": {"0": 0.5, "1": 0.5}}});
    let engine = Engine::simulated(SimulatedModel::answering(answers, ms(0))).unwrap();
    let murk =
        Untyped::new(&0, &Questions::new().with("murk", Question::score("Murk?", ["No", "Yes"])));
    assert_eq!(engine.decide(murk.clone().bias("murk", "1", 3.0)).picks.score("murk"), Some(0.75));
    let level = engine.decide(murk.with(Rules::new().skill(0.5))).picks.score("murk");
    assert!(matches!(level, Some(0.0 | 1.0)));
}
