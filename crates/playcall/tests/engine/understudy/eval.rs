use std::time::Duration;

use playcall::eval::{Case, Evaluation, Report};
use playcall::provider::{Failure, Reply};
use playcall::{Engine, SimulatedModel};

use super::*;

fn evaluate(engine: &Engine, cases: impl IntoIterator<Item = Value>) -> Report {
    let mut evaluation = Evaluation::new(engine, Duration::from_secs(5));
    cases.into_iter().for_each(|case| evaluation.run(&Case::from_value(&case, "a case").unwrap()));
    evaluation.report()
}

/// Field failure 10.
#[test]
fn a_model_that_favours_the_first_option_is_shown_up() {
    let biased = SimulatedModel::scripted(|call| {
        let [(first, _), (second, _)] = call.request().questions().get("tactic").unwrap().options()
        else {
            panic!()
        };
        (
            Duration::ZERO,
            Ok(Reply::new(json!({"tactic": {"probabilities": {first: 0.8, second: 0.2}}}))),
        )
    });
    let report = evaluate(&Engine::simulated(biased).unwrap(), (0..100).map(case));
    let order = report.order.unwrap();
    assert_eq!((order.choices, order.changed, order.first, order.last), (100, 100, 200, 0));
    assert_eq!((report.accuracy.right, report.misses.len()), (50, 50));
    // Half at 2 × 0.2², and half at 2 × 0.8².
    assert!(
        (report.brier.unwrap() - 0.68).abs() < 1e-9
            && (report.overconfidence.unwrap() - 0.3).abs() < 1e-9
    );

    let order = evaluate(
        &Engine::simulated(TRAINED.clone()).unwrap(),
        (0..100).map(case).filter(|case| case["state"]["guard"]["health"].as_u64() < Some(40)),
    )
    .order
    .unwrap();
    assert_eq!((order.changed, order.first), (0, order.last));
}

#[test]
fn each_type_is_marked_and_the_floors_luck_does_not_count() {
    let questions = tactic()
        .with("alarm", Question::yes_no("Alarm?"))
        .with("fear", Question::score("Afraid?", ["No", "A bit", "Very"]));
    let case = json!({
        "id": "first",
        "state": 1,
        "questions": questions,
        "expect": {"tactic": "fight", "alarm": false, "fear": [1, 2]},
    });
    let model = SimulatedModel::answering(
        json!({"alarm": {"noul": 0.2}, "fear": {"score": 1.6}}),
        Duration::ZERO,
    );
    let report = evaluate(&Engine::simulated(model).unwrap(), [case.clone()]);
    assert_eq!(["choice", "noul", "score"].map(|name| report.by_type[name].right), [0, 1, 1]);
    assert_eq!((report.unanswered, &*report.misses[0].case), (1, "first"));

    let dead = SimulatedModel::scripted(|_| (Duration::ZERO, Err(Failure::refused("no"))));
    assert_eq!(evaluate(&Engine::simulated(dead).unwrap(), [case]).accuracy.right, 0);
}
