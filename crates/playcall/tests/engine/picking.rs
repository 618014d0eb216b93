use playcall::provider::Reply;
use playcall::{Config, Decided, Decision, Rules, SimulatedModel, Value, json};

use crate::support::*;

fn decide(answer: Value, rules: Rules) -> Decided {
    Game::new(SimulatedModel::answering(json!({ "lair": answer }), ms(10)))
        .decide(lair(1).with(rules))
}

#[test]
fn rounded_whole_and_tied_probabilities_are_accepted() {
    let cases = [
        (json!({"a": 0.39, "b": 0.05, "c": 0.55}), "c", 0.556),
        (json!({"a": 1, "b": 0, "c": 0}), "a", 1.0),
        (json!({"c": 0.4, "a": 0.4, "b": 0.2}), "a", 0.4),
        (json!({"c": 0.3, "moon": 0.7}), "c", 1.0),
    ];
    for (probabilities, wanted, p) in cases {
        let decided = decide(json!({ "probabilities": probabilities }), Rules::new());
        assert_eq!((pick(&decided), path(&decided).as_str()), (wanted, "ai asked"));
        assert_eq!(decided.p.get("lair", wanted), Some(p));
    }
}

#[test]
fn nonsense_leaves_the_pick_to_the_floor() {
    let cases = [
        json!({"choice": "a", "probabilities": {"a": 0, "b": 0, "c": 0}}),
        json!({"probabilities": {"a": -0.5, "c": 1.5}}),
        json!({"probabilities": {"moon": 1.0}}),
        json!({"probabilities": {"a": "high"}}),
        json!({"choice": "moon"}),
        json!({"type": "refusal"}),
        json!(null),
    ];
    for answer in cases {
        let decided = decide(answer.clone(), Rules::new());
        assert_eq!(
            (pick(&decided), path(&decided).as_str()),
            ("b", "floor default error"),
            "{answer}"
        );
    }
}

#[test]
fn probabilities_outrank_the_models_own_choice_and_a_bare_pick_has_none() {
    let contradicted = json!({"choice": "a", "probabilities": {"a": 0.1, "c": 0.9}});
    assert_eq!(pick(&decide(contradicted, Rules::new())), "c");
    let bare = decide(json!({"choice": "a"}), Rules::new().sample());
    assert_eq!((pick(&bare), json!(bare.p)), ("a", json!({})));
}

#[test]
fn below_the_least_probability_the_floor_answers() {
    let answer = json!({"probabilities": {"a": 0.6, "b": 0.1, "c": 0.3}});
    assert_eq!(path(&decide(answer.clone(), Rules::new().least_probability(0.6))), "ai asked");
    let unsure = decide(answer, Rules::new().least_probability(0.61));
    assert_eq!((pick(&unsure), path(&unsure).as_str()), ("b", "floor asked unsure"));
    assert_eq!(unsure.p.get("lair", "a"), Some(0.6));
}

fn samples(seed: u64, answers: Value, count: u64, delay_of: fn(u64) -> u64) -> String {
    let model = SimulatedModel::scripted(move |call| {
        (ms(delay_of(call.request().state().as_u64().unwrap())), Ok(Reply::new(answers.clone())))
    });
    let mut game = Game::with(Config::shipped().seed(seed), model);
    let mut picks = String::new();
    for batch in 0..count / 20 {
        let ask = |n| game.engine.ask(lair(batch * 20 + n).with(Rules::new().sample()));
        let tickets: Vec<_> = (0..20).map(ask).collect();
        picks.extend(tickets.iter().map(|ticket| pick(&game.land(ticket)).to_owned()));
    }
    picks
}

#[test]
fn sampling_flattens_the_chances_unless_there_is_a_favourite() {
    let picks = samples(1, chances(0.68, 0.30, 0.02), 3000, |_| 0);
    let total = 0.68_f64.sqrt() + 0.30_f64.sqrt() + 0.05_f64.sqrt();
    for (option, p) in [('a', 0.68_f64), ('b', 0.30), ('c', 0.05)] {
        let share = picks.matches(option).count() as f64 / 3000.0;
        assert!((share - p.sqrt() / total).abs() < 0.025, "{option} has {share}");
    }
    assert_eq!(samples(1, chances(0.70, 0.30, 0.0), 100, |_| 0), "a".repeat(100));
}

#[test]
fn draws_follow_the_seed_and_not_the_order_of_arrival() {
    let even = || chances(0.34, 0.33, 0.33);
    let in_order = samples(7, even(), 20, |n| n * 10);
    assert_eq!(in_order, samples(7, even(), 20, |n| 200 - n * 10));
    assert_ne!(in_order, samples(8, even(), 20, |n| n * 10));
    assert_eq!(in_order, "caaabacbcaccbaacbccb", "a change here changes every seeded run");
}

#[test]
fn shuffling_spreads_a_bias_for_the_first_option_and_maps_back() {
    let first_lover = SimulatedModel::scripted(|call| {
        let first = &call.request().questions().get("lair").unwrap().options()[0].0;
        (ms(0), Ok(Reply::new(json!({"lair": {"probabilities": {first: 1.0}}}))))
    });
    let mut game = Game::with(config("[asks]\nshuffle = true"), first_lover);
    let mut picks = String::new();
    for turn in 0..300 {
        let decided = game.decide(lair(turn));
        let sent = game.last_record().request.unwrap();
        let first_sent = sent["questions"]["lair"]["criteria"].as_object().unwrap().keys().next();
        assert_eq!(first_sent.unwrap(), pick(&decided));
        assert!(decided.p.of("lair").map(|(option, _)| option).eq(["a", "b", "c"]));
        picks += pick(&decided);
    }
    assert!(['a', 'b', 'c'].iter().all(|option| picks.matches(*option).count() > 70), "{picks}");
}
