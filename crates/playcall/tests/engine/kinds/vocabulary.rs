use playcall::guides::Vocabulary;
use playcall::{Seat, Value, json};

use super::*;

fn problems(file: &Value) -> Vec<String> {
    let shown = |p: &playcall::Problem| {
        format!("{}{}", if p.is_error() { "" } else { "?" }, p.what.path().join("."))
    };
    Vocabulary::read(file).1.iter().map(shown).collect()
}

#[test]
fn every_problem_is_listed_with_its_path_and_valid_entries_are_kept() {
    let file = json!({
        "v": 2,
        "persona": "x".repeat(401),
        "names": ["Tess", "Help Bot", "!!"],
        "labels": {"-a": "A"},
        "mine": 1,
        "goals": {"Bad": {"about": "x"}, "mute": {}, "go": {"about": "go", "args": {"to": ["a", "b"]}},
                  "odd": {"about": "x", "args": {"me": "player", "deep": "view.a.b"}}},
        "lines": {"hi": {"text": "Hi {who}"}},
        "asks": {"lost": {"text": "x", "goal": "mute"}, "vague": {"text": "Go", "goal": "go"}},
    });
    assert_eq!(
        problems(&file),
        [
            "v",
            "persona",
            "names.1",
            "names.2",
            "labels.-a",
            "goals.Bad",
            "goals.mute.about",
            "goals.odd.args.me",
            "goals.odd.args.deep",
            "lines.hi.text",
            "asks.lost.goal",
            "?asks.vague.goal"
        ]
    );
    assert_eq!(Vocabulary::read(&file).0.unwrap().shown_name(1), "Tess 2 · AI");
    assert!(Vocabulary::from_json(&file.to_string()).is_err());
    assert_eq!(Vocabulary::read(&json!({"v": "1", "goals": {}})).0, None);
}

#[test]
fn a_value_of_the_wrong_type_anywhere_is_a_problem_and_no_panic() {
    fn pointers(value: &Value, at: String) -> Vec<String> {
        let inner = value.as_object().into_iter().flatten();
        inner
            .flat_map(|(key, value)| pointers(value, format!("{at}/{key}")))
            .chain([at.clone()])
            .collect()
    }
    let file: Value = serde_json::from_str(AGENTS).unwrap();
    assert_eq!(problems(&file), [""; 0]);
    for pointer in pointers(&file, String::new()) {
        for wrong in [json!(-7.5), json!([[]])] {
            let mut broken = file.clone();
            *broken.pointer_mut(&pointer).unwrap() = wrong;
            assert!(!problems(&broken).is_empty(), "{pointer}");
        }
    }
}

#[test]
fn hostile_goals_are_found_by_whole_words() {
    let is_refused = |id: &str, about: &str| {
        let goal = json!({"about": about, "args": {"who": "player"}});
        !problems(&json!({"v": 1, "goals": {id: goal}})).is_empty()
    };
    assert!(is_refused("sneak_attack", "creep up"));
    assert!(is_refused("aim", "Shoot a diver"));
    assert!(is_refused("tag", "keep chasing a diver"));
    assert!(!is_refused("bandage", "heal a hurt diver"));
    assert_eq!(
        problems(&json!({"v": 1, "goals": {"attack": {"about": "attack the eels"}}})),
        [""; 0]
    );
}

#[test]
fn lines_and_buttons_are_the_authors_text_with_known_values_alone() {
    let player = |at: Seat| (at == seat(1)).then(|| "{me}<b>".to_owned());
    let line = |id, args: Value, view: &Value| {
        mountain().line(id, args.as_object().unwrap(), "Tess", view, &player)
    };
    assert_eq!(
        line("hello", json!({"climber": 1}), &view()).unwrap(),
        "Welcome, {me}<b>. I'm Tess."
    );
    assert_eq!(
        line("rope_up", json!({"route": "ice-cave"}), &view()).unwrap(),
        "Rope up, we're taking the ice cave."
    );
    assert_eq!(line("hello", json!({"climber": 2}), &view()), None);
    assert_eq!(line("rope_up", json!({"route": "the moon"}), &view()), None);
    assert_eq!(line("rope_up", json!({"route": "<i>"}), &json!({"routes": ["<i>"]})), None);
    assert_eq!(line("careful", json!({"extra": 1}), &view()), None);

    let view = json!({"routes": [{"id": "a_1"}, "b", "c", "d", "e"]});
    let buttons: Vec<_> =
        mountain().buttons("Tess", &view, &player).into_iter().map(|b| b.text).collect();
    assert_eq!(buttons[..2], ["Stay with me", "Climb a 1 with me"]);
    assert_eq!(buttons.len(), 1 + 4 + 3 + 1 + 1);
}

#[test]
fn a_misspelt_field_is_a_warning_and_a_protective_goal_is_kind() {
    let file = json!({
        "v": 1, "line": {}, "mine": 1,
        "goals": {"cover": {"about": "protect a player from attack", "args": {"who": "player"}}},
        "asks": {"help": {"text": "Help", "gaol": "cover"}},
    });
    assert_eq!(problems(&file), ["?line", "?asks.help.gaol"]);
}
