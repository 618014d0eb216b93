use playcall::{Config, Decision, Engine, How, Rules, Why, json};

use crate::support::*;

#[test]
fn history_keeps_them_sanitized_and_no_model_is_sent_them() {
    let engine = Engine::simulated(cave_lover(1)).unwrap();
    let decided = engine.decide(lair("dark").facts(&json!({"air": 3, "email": "kim@example.org"})));
    assert_eq!(decided.dropped, ["email"]);
    let record = engine.history().pop().unwrap();
    assert_eq!(record.facts, Some(json!({"air": 3})));
    assert!(!record.request.unwrap().to_string().contains("air\":3"));
}

#[test]
fn they_are_outside_the_reuse_key_and_inside_the_limit() {
    let engine = Engine::simulated(cave_lover(1)).unwrap();
    let ask =
        |facts: &str| engine.decide(lair(1).with(Rules::new().reuse_for_frames(9)).facts(facts));
    assert_eq!([ask("one").how, ask("two").how], [How::Asked, How::Reused]);
    let half = "x".repeat(playcall::limits::REQUEST_BYTES / 2);
    assert_eq!(engine.decide(lair(&*half).facts(&half)).why, Some(Why::Bad));
}

#[test]
fn a_pupil_learns_from_the_facts_that_its_teacher_never_saw() {
    let mut lessons = Config::shipped().lessons();
    let questions = json!(lair(0).request().questions());
    for air in 0..200 {
        let expect = json!({"lair": if air < 100 { "a" } else { "c" }});
        let case = json!({"state": "dark", "facts": {"air": air}, "questions": questions, "expect": expect});
        lessons.add(&case).unwrap();
    }
    let engine = Engine::simulated(lessons.train(0, |_| {}).unwrap().0).unwrap();
    let picks = [20, 180].map(|air| engine.decide(lair("dark").facts(&json!({ "air": air }))));
    assert_eq!(picks.each_ref().map(pick), ["a", "c"]);
}
