use std::fs;
use std::path::Path;
use std::time::Duration;

use playcall::{By, Engine, How, Status, Why};

use super::*;

fn shipped(folder: &Path, keys: &str) -> Result<Engine, playcall::Error> {
    fs::write(folder.join("playcall.toml"), format!("preset = 'shipped'\n{keys}")).unwrap();
    Engine::builder(Config::from_file(folder.join("playcall.toml"))?).without_threads().build()
}

#[test]
fn alone_it_answers_on_the_next_tick_and_history_says_so() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("guards.understudy"), TRAINED.to_bytes()).unwrap();
    let engine = shipped(folder.path(), "provider = 'guards.understudy'").unwrap();
    let ticket = engine.ask(guard(10));
    assert!(ticket.poll().is_none());
    engine.tick(1, Duration::ZERO);
    let decided = ticket.poll().unwrap();
    assert_eq!(
        (decided.by, decided.how, decided.why, decided.picks.choice("tactic")),
        (By::Understudy, How::Asked, None, Some("flee"))
    );
    assert_eq!(engine.decide(guard(50)).by, By::Understudy);
    let record = &engine.history()[0];
    assert_eq!(
        (record.provider.as_deref(), record.may_learn, engine.totals().understudy),
        (Some("guards.understudy"), false, 2)
    );
}

#[test]
fn it_abstains_on_what_it_never_learned_or_whose_wording_changed() {
    let engine = Engine::simulated(TRAINED.clone()).unwrap();
    let choice = |id, words, flee| {
        Questions::new().with(id, Question::choice(words, [("flee", flee), ("fight", "Attack")]))
    };
    let ask = |questions: Questions| {
        engine.decide(Untyped::new(&json!({"guard": {"health": 90}}), &questions))
    };
    assert_eq!(ask(choice("tactic", "What now?", "Run")).picks.choice("tactic"), Some("fight"));
    for (questions, cause) in [
        (choice("plan", "What now?", "Run"), "never learned"),
        (choice("tactic", "What then?", "Run"), "wording has changed"),
        (choice("tactic", "What now?", "Run at him"), "\"flee\" is new"),
    ] {
        let decided = ask(questions);
        assert_eq!((decided.by, decided.why), (By::Floor, Some(Why::Unsure)));
        assert!(decided.message.unwrap().contains(cause));
    }
    let partly = ask(tactic().with("alarm", Question::yes_no("Alarm?")));
    assert_eq!((partly.by, &partly.filled[..]), (By::Understudy, &["alarm".to_owned()][..]));
    assert_eq!(ask(tactic().with("odd", Question::score("How?", ["Only"]))).why, Some(Why::Bad));
}

#[test]
fn an_accent_or_a_space_is_the_same_however_it_was_saved() {
    let questions =
        |words| Questions::new().with("go", Question::choice(words, [("in", "In"), ("on", "On")]));
    let rows = [("cafe", "on"), ("caf\u{e9}", "in")].into_iter().cycle().take(100).map(|(at, go)| {
        json!({"state": [at], "questions": questions("O\u{f9} aller ?"), "expect": {"go": go}})
    });
    let engine = Engine::simulated(super::lessons(rows).train(0, |_| {}).unwrap().0).unwrap();
    for (at, go) in [("cafe", "on"), ("cafe\u{301}", "in")] {
        let decided = engine.decide(Untyped::new(&[at], &questions("Ou\u{300} aller\u{a0}?")));
        assert_eq!((decided.by, decided.picks.choice("go")), (By::Understudy, Some(go)));
    }
}

#[test]
fn a_damaged_or_missing_file_leaves_the_floor_playing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cut.understudy"), &TRAINED.to_bytes()[..99]).unwrap();
    for (file, cause) in [("cut", "it is damaged"), ("absent", "absent.understudy")] {
        let engine = shipped(folder.path(), &format!("provider = '{file}.understudy'")).unwrap();
        assert!(matches!(engine.status(), Status::Unavailable(problem) if problem.contains(cause)));
        let decided = engine.decide(guard(10));
        assert_eq!((decided.by, decided.why), (By::Floor, Some(Why::NoAi)));
        assert!(decided.message.unwrap().contains(cause));
    }
}

#[test]
fn a_config_that_makes_no_sense_of_one_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    for (keys, cause) in [
        ("", "`path` is missing"),
        ("path = 'a'\naudit = 5", "from 0 to 1"),
        ("path = 'a'\nfallback = 'b.understudy'", "another understudy"),
    ] {
        let error = shipped(
            folder.path(),
            &format!("provider = 'understudy'\n[providers.understudy]\n{keys}"),
        )
        .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
