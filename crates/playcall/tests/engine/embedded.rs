//! The real model, which the first run downloads.

use std::sync::LazyLock;

use playcall::{
    By, Decision, Engine, Priority, Question, Questions, Rules, Status, Untyped, Why, json,
};

use crate::support::*;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let folder = playcall::embedded::fetch_model().unwrap();
    let engine = Engine::new(config("[asks]\ndeadline_ms = 600000").model_folder(folder)).unwrap();
    assert_eq!(engine.ready(), Status::Ready);
    engine
});

#[test]
fn its_answers_to_all_three_types_follow_the_state() {
    let questions = Questions::new()
        .with(
            "place",
            Question::choice(
                "Where is she?",
                [("pole", "Somewhere cold"), ("dunes", "Somewhere hot")],
            ),
        )
        .with("snow", Question::yes_no_meaning("Is it snowing?", "It is snowing", "It is sunny"))
        .with("heat", Question::score("How is the weather?", ["Freezing", "Mild", "Very hot"]));
    let decide = |weather| ENGINE.decide(Untyped::new(&json!({ "weather": weather }), &questions));
    let (winter, summer) = (decide("a freezing blizzard"), decide("scorching desert sun"));

    assert_eq!(
        (winter.by, winter.picks.choice("place"), winter.picks.yes("snow")),
        (By::Local, Some("pole"), Some(true))
    );
    assert_eq!(
        (summer.picks.choice("place"), summer.picks.yes("snow")),
        (Some("dunes"), Some(false))
    );
    assert!(winter.picks.score("heat") < Some(0.5) && summer.picks.score("heat") > Some(1.5));
}

#[test]
fn a_question_asked_before_costs_fewer_tokens_and_gets_the_same_answer() {
    let scope = ENGINE.scope("priors");
    let questions = Questions::new().with("tide", Question::yes_no("Is the tide coming in?"));
    let [first, second] =
        [(); 2].map(|()| scope.decide(Untyped::new("The water is rising.", &questions)));
    scope.flush();
    let records = scope.history().into_iter().filter(|record| record.scope == "priors");
    let tokens: Vec<u64> = records.map(|record| record.usage.unwrap().input_tokens).collect();
    assert!(tokens[1] < tokens[0], "{tokens:?}");
    assert_eq!(first.p, second.p);
}

#[test]
fn input_past_the_window_is_refused_by_name() {
    let long_state = ENGINE.decide(lair("eel ".repeat(600)));
    assert_eq!(long_state.why, Some(Why::Bad));
    assert!(long_state.message.unwrap().ends_with("the embedded model's window is 512 tokens"));

    let question =
        Question::choice("Where?", [("near", "Here".to_owned()), ("far", "far ".repeat(600))]);
    let problem =
        ENGINE.check(&Untyped::new("dusk", &Questions::new().with("lair", question))).unwrap_err();
    assert!(
        problem.to_string().starts_with("questions.lair: with the state and \"far\""),
        "{problem}"
    );
}

#[test]
fn urgent_work_interrupts_a_long_ask_and_cancelling_that_frees_the_model() {
    let scope = ENGINE.scope("interrupted");
    let options = (0..100).map(|n| (format!("door {n}"), ()));
    let questions = Questions::new().with("door", Question::choice("Which?", options));
    let low = Rules::new().priority(Priority::Low);
    let long = scope.ask(Untyped::new(&"A long corridor. ".repeat(80), &questions).with(low));

    assert_eq!(
        scope.decide(lair("fire").with(Rules::new().priority(Priority::Urgent))).by,
        By::Local
    );
    scope.tick(0, ms(0));
    assert!(long.poll().is_none());
    long.cancel();
    assert_eq!(scope.decide(lair("calm").with(low)).by, By::Local);
    scope.flush();
    let stopped =
        scope.history().into_iter().find(|r| r.scope == "interrupted" && r.n == long.number());
    assert_eq!(stopped.unwrap().answers, None);
}

#[test]
fn a_folder_with_no_model_leaves_the_floor_and_says_what_to_do() {
    let folder = tempfile::tempdir().unwrap();
    let decided = Engine::new(config("").model_folder(folder.path())).unwrap().decide(lair(1));
    assert_eq!((pick(&decided), decided.why), ("b", Some(Why::NoAi)));
    assert!(decided.message.unwrap().contains("playcall model fetch --to DIR"));
}
