use playcall::{Config, Decided, Question, Questions, Sanitizer, Untyped, Value, json};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::*;

fn seen_with(sanitizer: Sanitizer, state: Value) -> (Value, Decided) {
    let mut game = Game::with(Config::shipped().sanitizer(sanitizer), cave_lover(10));
    game.engine.set_player_names(["Marisol", "Bo"]);
    let decided = game.decide(lair(state));
    (game.last_record().request.unwrap()["state"].take(), decided)
}

fn seen(state: Value) -> Value {
    seen_with(Sanitizer::new(), state).0
}

#[test]
fn keys_about_the_game_pass() {
    let keys = "damage stage village rage average agents key bossKey monkey compass passengers \
                chainmail tokens secretDoor rebirth secret pass mail text kelp-wall 天気 \
                mountainPass";
    let state: Value = keys.split_whitespace().map(|key| (key, 1)).collect();
    assert_eq!(seen(state.clone()), state);
}

#[test]
fn keys_about_people_and_credentials_are_dropped_and_reported() {
    let keys = "name playerName username nickname userId dob email apiKey authToken password age \
                player_id ip_addr IPAddress session_id phoneNumber birthDate chatLog API_KEY";
    let (state, decided) =
        seen_with(Sanitizer::new(), keys.split_whitespace().map(|key| (key, 1)).collect());
    assert_eq!(state, json!({}));
    assert!(decided.dropped.iter().eq(keys.split_whitespace()));
}

#[test]
fn nothing_is_cut_or_rounded() {
    let state = json!({
        "board": vec![vec![0; 8]; 20],
        "deep": {"a": {"b": {"c": {"d": {"e": 0.004}}}}},
        "story": "The tide turns. ".repeat(30),
        "ids": [
            "chap_1",
            "quest_find_the_lost_crown_of_the_northern_king_part_2",
            "....##....##....OO....##....##..XX",
        ],
    });
    assert_eq!(seen(state.clone()), state);
}

#[test]
fn secrets_and_players_names_are_replaced_whole_wherever_they_stand() {
    let (state, decided) = seen_with(
        Sanitizer::new(),
        json!({
            "notes": ["write to kim@example.org or lee@example.org.", "use sk-ant-api03-abc now"],
            "news": "marisol and Bo found the boat",
            "scores": {"Marisol": 3},
        }),
    );
    let wanted = json!({
        "notes": ["write to [redacted] or [redacted].", "use [redacted] now"],
        "news": "[player] and [player] found the boat",
        "scores": {"[player] 1": 3},
    });
    assert_eq!(state, wanted);
    assert_eq!(decided.redacted, ["notes.*", "news", "scores.*"]);
}

#[test]
fn questions_are_scanned_too() {
    let mut game = Game::new(cave_lover(10));
    let questions = Questions::new().with("ban", Question::yes_no("Is kim@example.org cheating?"));
    assert_eq!(game.decide(Untyped::new("dusk", &questions)).redacted, ["questions.ban"]);
    assert!(!json!(game.last_record()).to_string().contains("kim@"));
}

#[test]
fn allow_and_deny_lists_work_by_path() {
    let state =
        json!({"name": "Kim", "bag": [{"name": "lamp", "price": 3}], "guild": {"motto": "Dive!"}});
    let lists = Sanitizer::new().allow("bag.*.name").deny("guild").deny("price");
    assert_eq!(seen_with(lists, state.clone()).0, json!({"bag": [{"name": "lamp"}]}));
    assert_eq!(seen_with(Sanitizer::off(), state.clone()).0, state);
}

#[test]
fn nearly_every_random_token_is_redacted() {
    let mut runner = TestRunner::deterministic();
    for alphabet in ["[0-9a-f]{32,64}", "[A-Za-z0-9]{32,48}", "[A-Za-z0-9_-]{40}"] {
        let tokens = prop::collection::vec(alphabet, 500).new_tree(&mut runner).unwrap().current();
        let passed =
            seen(json!(tokens)).as_array().unwrap().iter().filter(|t| *t != "[redacted]").count();
        assert!(passed <= 10, "{passed} of 500 tokens of {alphabet} passed");
    }
}

#[test]
fn a_name_or_an_age_goes_only_if_it_is_a_persons() {
    let kept = json!({
        "screen_name": "COMBAT",
        "hand": [{"name": "Ember Jab"}],
        "tree": {"age": 80},
        "player": {"pet": {"name": "Rex"}},
    });
    assert_eq!(seen(kept.clone()), kept);
    let people = json!({"name": "Kim", "players": [{"name": "Kim", "hp": 3}], "userProfile": {"age": 9, "screen_name": "kim9"}});
    assert_eq!(seen(people), json!({"players": [{"hp": 3}], "userProfile": {}}));
}

#[test]
fn an_id_that_an_option_has_is_left_in_the_state() {
    let (card, other) =
        ("9c1d7a52-3be8-4f06-a7d4-61e05b82c3f9", "e47b20c9-85d1-4a3e-9f68-0b7c52d914a6");
    let mut game = Game::new(cave_lover(10));
    let questions = Questions::new()
        .with("play", Question::choice("Which?", [(card, "Attack"), ("pass", "Wait")]));
    game.decide(Untyped::new(&json!({"hand": [card], "last": other}), &questions));
    assert_eq!(
        game.last_record().request.unwrap()["state"],
        json!({"hand": [card], "last": "[redacted]"})
    );
}
