//! Forced answers, and what a record says of how its pick was made.

use playcall::goals::{Goal, GoalStyle};
use playcall::history::ForceFolder;
use playcall::understudy::Skipped;
use playcall::{By, Config, Decision, Engine, Force, Rule, Rules, json};

use crate::support::*;

#[test]
fn a_force_is_used_once_by_its_own_character_and_never_teaches() {
    let game = Game::new(cave_lover(10));
    game.engine.force(Force::new("lair", "a").agent("wolf"));
    game.engine.force(Force::new("lair", "no such lair"));
    let ask = |name: &str| {
        let mut agent = game.engine.agent(name);
        agent.ask(lair(1));
        let decided = agent.wait().unwrap();
        format!("{} {}", decided.by, pick(&decided))
    };
    let [bear, forced, after] = ["bear", "wolf", "wolf"].map(ask);
    assert!(
        bear.ends_with(" c") && forced == "forced a" && after == bear,
        "{bear}, {forced}, {after}"
    );

    let record = &game.engine.history()[1];
    assert_eq!(
        (record.decided.by, &record.changed_by["lair"][..]),
        (By::Forced, &[Rule::Forced][..])
    );
    for mut lessons in [Config::shipped().lessons(), Config::shipped().lessons().of_the_floor()] {
        lessons.add(&json!(record)).unwrap();
        assert_eq!(Vec::from_iter(lessons.skipped()), [(&Skipped::Forced, 1)]);
    }
}

#[test]
fn a_forced_run_replays() {
    let folder = tempfile::tempdir().unwrap();
    let (path, builder) =
        (folder.path().join("run"), || Engine::builder(Config::shipped()).without_threads());
    let engine = builder().record(&path).build().unwrap();
    engine.force(Force::new("lair", "a"));
    assert_eq!(pick(&engine.decide(lair(1))), "a");
    drop(engine);
    assert_eq!(pick(&builder().replay(&path).build().unwrap().decide(lair(1))), "a");
}

#[test]
fn a_shipped_game_takes_no_force_that_is_left_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let history = folder.path().join("history.jsonl");
    ForceFolder::beside(&history).add(&Force::new("lair", "a")).unwrap();
    let engine = Engine::new(Config::shipped().history_at(&history)).unwrap();
    assert_eq!(pick(&engine.decide(lair(1))), "b");
}

#[test]
fn a_record_has_the_scripts_pick_and_the_rules_that_changed_the_models() {
    let mut game = Game::new(cave_lover(10));
    game.decide(lair(1));
    let plain = game.last_record();
    assert_eq!((plain.floor.choice("lair"), plain.chance["lair"]), (Some("b"), 1.0));
    assert!(plain.differs_from_the_floor() && plain.changed_by.is_empty());

    game.decide(lair(2).bias("lair", "a", 10.0));
    assert_eq!(game.last_record().changed_by["lair"], [Rule::Bias]);

    let ticket = game.engine.ask(lair(3));
    ticket.withdraw("lair", "c");
    game.land(&ticket);
    let withdrawn = game.last_record();
    assert_eq!(
        (&withdrawn.changed_by["lair"][..], &withdrawn.withdrawn["lair"][..]),
        (&[Rule::Withdrawn][..], &["c".to_owned()][..])
    );

    for n in 0..20 {
        let picked = pick(&game.decide(lair(n).with(Rules::new().skill(0.5)))).to_owned();
        let record = game.last_record();
        assert_eq!(Some(record.chance["lair"]), record.decided.p.get("lair", &picked));
        assert_eq!(record.changed_by.contains_key("lair"), picked != "c");
    }
}

#[test]
fn a_forced_goal_is_that_goal_whatever_its_letter() {
    let game = Game::new(cave_lover(10));
    let mut force = Force::new("next", "A");
    force.gist = Some("Go home".to_owned());
    game.engine.force(force);
    let choose = |far: &str| {
        let goals = [Goal::new("near", 1.0, "Dig"), Goal::new("far", 5.0, far)];
        game.engine.decide(GoalStyle::new("What next?").choice("", goals))
    };
    assert_ne!(choose("Fish").by, By::Forced);
    assert_eq!(choose("Go home, since it is dark").answer, Some("far"));
}
