use playcall::{
    Config, Decision, Engine, Question, Questions, Request, State, Untyped, Value, json,
};

use crate::support::*;

#[test]
fn a_request_keeps_its_key_order_and_its_whole_floats() {
    let text = r#"{"model":"simulated","questions":{"next":{"type":"choice","instructions":{"question":"Where?","focus":"Air."},"criteria":{"B":{"far":true},"A":null}},"dive":{"type":"noul","instructions":"Dive?"}},"state":{"zone":"bow","air":14.0,"cleared":2,"drift":0.004,"far":0.30000000000000004}}"#;
    let mut game = Game::new(cave_lover(10));
    game.decide(Untyped::from_json(text));
    assert_eq!(game.last_record().request.unwrap().to_string(), text);
}

fn problem_with(request: Untyped) -> String {
    let mut game = Game::new(cave_lover(10));
    let decided = game.decide(request.clone());
    assert_eq!((path(&decided).as_str(), game.model.calls()), ("floor default bad", 0));
    assert_eq!(decided.message, Some(request.request().check().unwrap_err().to_string()));
    decided.message.unwrap()
}

fn asking(question: Value) -> Untyped {
    Untyped::from_value(&json!({"state": "dusk", "questions": {"q": question}}))
}

#[test]
fn a_bad_request_gets_the_floor_and_a_message_naming_the_field() {
    let many = |count: usize| (0..count).map(|n| format!("o{n}")).collect::<Vec<_>>();
    let nested = (0..65).fold(json!(1), |inner, _| json!([inner]));
    let yes_no = |count| {
        many(count).into_iter().map(|id| (id, Question::yes_no("Go?"))).collect::<Questions>()
    };
    let cases = [
        (Untyped::from_json(r#"{"state":{"air":[1,"#), "state.air.1: the JSON is cut off"),
        (Untyped::from_json(r#"{"state":1,"state":2}"#), "state: this key is given twice"),
        (Untyped::from_json(r#"{"state":1}"#), "questions: is missing"),
        (asking(json!({"type": "pick"})), r#"questions.q.type: unknown type "pick""#),
        (
            asking(json!({"type": "choice", "instructions": "?", "criteria": {}})),
            "questions.q.criteria: a choice has no options",
        ),
        (
            asking(json!({"type": "choice", "instructions": "?", "options": ["a"]})),
            "questions.q.options: unknown field",
        ),
        (
            asking(json!({"type": "choice", "criteria": ["a", "a"]})),
            "questions.q.criteria.a: this option is given twice",
        ),
        (
            asking(json!({"type": "choice", "criteria": many(256)})),
            "questions.q.criteria: 256 options; the limit is 255",
        ),
        (
            asking(json!({"type": "score", "criteria": many(11)})),
            "questions.q.criteria: 11 levels; the limit is 10",
        ),
        (asking(json!({"type": "noul"})), "questions.q.instructions: is missing"),
        (Untyped::new("dusk", &yes_no(65)), "questions: 65 questions; the limit is 64"),
        (Untyped::new(&nested, &yes_no(1)), "state: nested too deep; the limit is 64"),
        (
            Untyped::new(&"x".repeat(300_000), &yes_no(1)),
            "state: is too large; the limit is 262144 bytes",
        ),
        (Request::new(State::from_json("{oops"), yes_no(1)).into(), "state: not valid JSON"),
    ];
    for (request, wanted) in cases {
        let message = problem_with(request);
        assert!(message.starts_with(wanted), "{message:?} should start {wanted:?}");
    }
}

#[test]
fn a_request_at_each_limit_is_accepted() {
    let many = |count: usize| (0..count).map(|n| format!("o{n}")).collect::<Vec<_>>();
    let widest = Questions::from_iter(many(62).into_iter().map(|id| (id, Question::yes_no("Go?"))))
        .with("choice", Question::choice("Which?", many(255).into_iter().map(|id| (id, ()))))
        .with("score", Question::score("How much?", many(10)));
    let deepest = (0..64).fold(json!(1), |inner, _| json!([inner]));
    assert_eq!(Untyped::new(&deepest, &widest).request().check(), Ok(()));
}

#[test]
fn a_bad_request_still_gets_the_games_own_picks() {
    let request = json!({
        "state": "dusk",
        "questions": {"odd": {"type": "pick"}, "dive": {"type": "yes-no", "instructions": "Dive?"}},
        "floor": {"odd": "left", "dive": true},
    });
    let decided = Engine::new(Config::shipped()).unwrap().decide(Untyped::from_value(&request));
    assert_eq!(json!(decided.picks), json!({"dive": true, "odd": "left"}));
}
