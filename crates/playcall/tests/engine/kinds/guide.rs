//! One guide's one decision: the questions, the way back, and the fixed rules.

use playcall::guides::Ruling;
use playcall::provider::{Call, Reply};
use playcall::{Config, Decision, Engine, SimulatedModel, Value, Why, json};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::*;
use crate::support::*;

fn ruled(given: Value, reply: Reply) -> playcall::Decided<Ruling> {
    let model = SimulatedModel::scripted(move |_: &Call| (ms(10), Ok(reply.clone())));
    Game::new(model).engine.decide(turn(given))
}

fn asks_to_climb() -> Value {
    json!({"asks": [{"k": "climb", "args": {"route": "old-mine"}, "from": 1}]})
}

fn climbs() -> Value {
    json!({
        "goal": "climb",
        "args": {"route": "old-mine"},
        "say": "rope_up",
        "sayArgs": {"route": "old-mine"},
    })
}

#[test]
fn a_moment_becomes_one_question_for_each_part() {
    let ids = |given| {
        let request = turn(given).request();
        request.questions().iter().map(|(id, _)| id).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(ids(json!({})), "goal say speak arg.seat arg.route arg.place");
    assert_eq!(ids(asks_to_climb()), "goal say arg.seat arg.route arg.place");
    assert_eq!(ids(json!({"quiet": true, "view": {}})), "goal arg.place");

    let request = turn(json!({"avoid": [0], "players": [0, 1, 7]})).request();
    assert_eq!(request.questions().get("arg.seat").unwrap().options().len(), 1);
    let request = turn(asks_to_climb()).request();
    let instructions = request.questions().get("goal").unwrap().instructions().to_string();
    assert!(
        instructions.contains("Climb the old mine with me") && instructions.contains("`climb`")
    );
}

#[test]
fn two_arguments_of_one_set_get_a_question_each() {
    let goal = json!({"about": "carry", "args": {"from": ["a", "b"], "to": ["a", "b"]}});
    let vocabulary = Vocabulary::read(&json!({"v": 1, "goals": {"carry": goal}})).0.unwrap();
    let moment = Moment::from_value(vocabulary.into(), &json!({"view": {}})).0.unwrap();
    let model = SimulatedModel::answering(sure_of(&[("arg.from", "b"), ("arg.to", "a")]), ms(1));
    let act = Game::new(model).engine.decide(Turn::from(moment)).answer.decision.unwrap();
    assert_eq!(json!(act.args), json!({"from": "b", "to": "a"}));
}

#[test]
fn an_ask_wins_over_another_goal_and_over_another_value() {
    for (goal, route, overruled) in
        [("climb", "old-mine", false), ("climb", "ice-cave", true), ("rest", "old-mine", true)]
    {
        let answers = sure_of(&[("goal", goal), ("say", "rope_up"), ("arg.route", route)]);
        let ruling = ruled(asks_to_climb(), Reply::new(answers)).answer;
        assert_eq!((json!(ruling.decision), ruling.overruled), (climbs(), overruled));
        assert_eq!(ruling.own.unwrap().goal.as_deref(), Some(goal));
    }
}

#[test]
fn a_line_that_contradicts_the_goal_is_dropped() {
    let mut answers = sure_of(&[("goal", "climb"), ("say", "at_camp")]);
    answers["speak"] = json!({"noul": 0.9});
    let ruling = ruled(json!({}), Reply::new(answers)).answer;
    let act = ruling.decision.unwrap();
    assert_eq!((act.goal.as_deref(), act.say, ruling.overruled), (Some("climb"), None, true));
}

#[test]
fn an_unasked_line_is_spoken_only_on_a_yes() {
    for (yes, said) in [(0.5, Some("careful")), (0.49, None)] {
        let mut answers = sure_of(&[("goal", "rest"), ("say", "careful")]);
        answers["speak"] = json!({ "noul": yes });
        assert_eq!(
            ruled(json!({}), Reply::new(answers)).answer.decision.unwrap().say.as_deref(),
            said
        );
    }
}

#[test]
fn with_no_model_an_ask_is_followed_and_the_rest_is_the_games() {
    let engine = Engine::new(Config::shipped()).unwrap();
    let floor = |given| json!(engine.decide(turn(given)).answer.decision);
    assert_eq!(floor(asks_to_climb()), climbs());
    assert_eq!(floor(json!({})), Value::Null);
    let hurt = floor(json!({"asks": [{"k": "hurt", "from": 1}], "quiet": true}));
    assert_eq!(hurt, json!({"goal": "tend", "args": {"seat": 1}, "say": null, "sayArgs": {}}));
}

#[test]
fn any_flaw_voids_a_chat_models_object() {
    let sound = json!({"goal": "follow", "args": {"seat": 1}, "say": "", "sayArgs": {}});
    let decide = |object| ruled(json!({"avoid": [0]}), Reply::object(object));
    assert_eq!(decide(sound.clone()).answer.decision.unwrap().args["seat"], 1);
    for (field, flawed) in [
        ("goal", json!("fly")),
        ("goal", Value::Null),
        ("args", json!({})),
        ("args", json!({"seat": 0})),
        ("args", json!({"seat": "1"})),
        ("args", json!({"seat": 1, "how": "fast"})),
        ("say", json!("Hi all!")),
        ("sayArgs", json!({"climber": 1})),
        ("mood", json!("happy")),
    ] {
        let mut object = sound.clone();
        object[field] = flawed;
        let decided = decide(object.clone());
        assert_eq!((decided.why, decided.answer.decision), (Some(Why::Error), None), "{object}");
    }
}

#[test]
fn typed_text_reaches_a_model_only_with_game_speech_and_never_from_kids() {
    for (speech, kids, is_sent) in
        [("game", false, true), ("game", true, false), ("lines", false, false)]
    {
        let game = Game::new(SimulatedModel::answering(sure_of(&[("goal", "rest")]), ms(1)));
        let party = json!([{"seat": 0, "typed": "meet me at noon"}]);
        game.engine.decide(turn(json!({"speech": speech, "kids": kids, "party": party})));
        assert_eq!(json!(game.last_record()).to_string().contains("at noon"), is_sent);
    }
}

const GOALS: [&str; 6] = ["follow", "climb", "lead", "tend", "rest", "fly"];
const LINES: [&str; 8] =
    ["hello", "rope_up", "this_way", "hold_still", "careful", "at_camp", "_none", "Boo"];
const VALUES: [&str; 9] =
    ["seat_0", "seat_1", "seat_2", "seat_7", "ice-cave", "old-mine", "hut", "spring", "moon"];

fn any_reply() -> impl Strategy<Value = Reply> {
    let answer = |options: &'static [&'static str]| {
        let spread = prop::collection::vec((select(options), -0.1..1.0), 0..6);
        prop_oneof![
            4 => spread.prop_map(|spread| json!({"probabilities": Value::from_iter(spread)})),
            1 => select(options).prop_map(|option| json!({ "choice": option })),
        ]
    };
    let answers = (answer(&GOALS), answer(&LINES), 0.0..1.2, [(); 3].map(|()| answer(&VALUES)))
        .prop_map(|(goal, say, speak, [seat, route, place])| {
            json!({
                "goal": goal,
                "say": say,
                "speak": {"noul": speak},
                "arg.seat": seat,
                "arg.route": route,
                "arg.place": place,
            })
        });
    let args = || {
        let seats = (0..3).flat_map(|n| [json!({ "seat": n }), json!({ "climber": n })]);
        let others = [
            json!({}),
            json!({"route": "ice-cave"}),
            json!({"route": "moon"}),
            json!({"place": "hut"}),
        ];
        select(Vec::from_iter(seats.chain(others)))
    };
    let part = |ids: Vec<&'static str>| (select(ids), args());
    let object = (part(GOALS.to_vec()), prop_oneof![Just(("", json!({}))), part(LINES.to_vec())])
        .prop_map(|((goal, args), (say, said))| {
            json!({
                "goal": goal,
                "args": args,
                "say": say,
                "sayArgs": said,
            })
        });
    prop_oneof![answers.prop_map(Reply::new), object.prop_map(Reply::object)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn no_reply_leaves_the_vocabulary_bothers_a_decliner_or_defies_an_ask(
        reply in any_reply(),
        mut declined in subsequence(vec![0, 1, 2], 0..=3),
        ask in prop::option::of((0_usize..5, 0..3)),
        quiet: bool,
    ) {
        let file: Value = serde_json::from_str(AGENTS).unwrap();
        let asks = [
            ("come", json!({})), ("hurt", json!({})), ("alone", json!({})),
            ("climb", json!({"route": "old-mine"})), ("where", json!({"place": "spring"})),
        ];
        let ask = ask.map(|(which, from)| (asks[which].0, &asks[which].1, from));
        let open = Vec::from_iter(ask.map(|(id, args, from)| json!({"k": id, "args": args, "from": from})));
        let given = json!({"asks": open, "avoid": declined, "players": [0, 1, 2], "quiet": quiet});
        let act = json!(ruled(given, reply).answer.decision);
        declined.extend(ask.filter(|ask| ask.0 == "alone").map(|ask| ask.2));

        for (section, id, args) in [("goals", "goal", "args"), ("lines", "say", "sayArgs")] {
            let Some(id) = act[id].as_str() else { continue };
            let entry = &file[section][id];
            prop_assert!(entry.is_object());
            let declared = entry["args"].as_object().cloned().unwrap_or_default();
            prop_assert!(declared.keys().eq(act[args].as_object().unwrap().keys()));
            for (name, kind) in declared {
                let allowed = match kind.as_str() {
                    Some("player") => (0..3).filter(|seat| !declined.contains(seat)).collect(),
                    Some(_) => view()["routes"].clone(),
                    None => kind,
                };
                prop_assert!(allowed.as_array().unwrap().contains(&act[args][name]));
            }
        }
        prop_assert!(!quiet || act["say"].is_null());
        if let Some((id, args, from)) = ask {
            let is_about_asker = ["come", "hurt"].contains(&id);
            if !(is_about_asker && declined.contains(&from)) {
                prop_assert_eq!(&act["goal"], &file["asks"][id]["goal"]);
                prop_assert_eq!(&act["args"], &if is_about_asker { json!({ "seat": from }) } else { args.clone() });
            }
        }
    }
}
