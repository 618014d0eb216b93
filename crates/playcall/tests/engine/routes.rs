//! A route's three stages, and providers that a program registers by name.

use std::sync::LazyLock;

use playcall::provider::{Failure, Profile};
use playcall::understudy::Understudy;
use playcall::{
    Builder, By, Config, Decision, Engine, Pace, SimulatedModel, Status, Use, Why, json,
};

use crate::support::*;

pub const SURE: u64 = 5;
const UNSURE: u64 = 50;

/// An understudy for `lair(n)`: `a` below 40, `c` from 60, and a toss-up between.
pub static LAIRS: LazyLock<Understudy> = LazyLock::new(|| {
    let mut lessons = Config::shipped().lessons();
    for row in 0..1000_u64 {
        let n = row * 37 % 100;
        let is_a = if (40..60).contains(&n) { (row / 100 + n).is_multiple_of(2) } else { n < 40 };
        let (questions, lair) =
            (lair(n).request().questions().clone(), if is_a { "a" } else { "c" });
        let case =
            json!({"run": row / 200, "state": n, "questions": questions, "expect": {"lair": lair}});
        lessons.add(&case).unwrap();
    }
    lessons.train(0, |_| {}).unwrap().0
});

fn builder(config: Config) -> Builder {
    let broken = SimulatedModel::scripted(|_| (ms(10), Err(Failure::refused("no"))));
    Engine::builder(config)
        .register("pupil", LAIRS.clone())
        .register("broken", broken)
        .register("model", cave_lover(10))
        .without_threads()
}

fn routed<const N: usize>(config: Config, names: [&str; N]) -> Engine {
    builder(config).route(names).build().unwrap()
}

fn never_audited() -> Config {
    config("[providers.pupil]\nkind = 'custom'\naudit = 0")
}

#[test]
fn the_first_answers_when_sure_then_each_model_in_turn_and_then_the_last() {
    let engine = routed(never_audited(), ["pupil", "broken", "model", "pupil"]);
    assert_eq!(path(&engine.decide(lair(SURE))), "understudy asked");
    let passed_on = engine.decide(lair(UNSURE));
    assert_eq!((passed_on.by, passed_on.call.unwrap().provider.as_str()), (By::Ai, "model"));

    let engine = routed(never_audited(), ["broken", "pupil"]);
    let stood_in = engine.decide(lair(SURE));
    assert_eq!((path(&stood_in).as_str(), pick(&stood_in)), ("understudy default error", "a"));
}

#[test]
fn a_config_may_have_an_understudy_at_both_ends_even_the_same_one() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lairs.understudy");
    std::fs::write(&file, LAIRS.to_bytes()).unwrap();
    for last in ["front", "back"] {
        let understudy = format!("kind = 'understudy'\npath = '{}'\naudit = 0", file.display());
        let keys = format!(
            "provider = 'front'\n[providers.front]\n{understudy}\nfallback = 'broken'\n\
             [providers.broken]\nkind = 'custom'\nfallback = '{last}'\n[providers.back]\n{understudy}"
        );
        let engine = builder(config(&keys)).build().unwrap();
        let paths = [SURE, UNSURE].map(|n| path(&engine.decide(lair(n))));
        assert_eq!(paths, ["understudy asked", "understudy default error"]);
    }
}

#[test]
fn a_route_that_makes_no_sense_is_an_error_and_an_unregistered_name_gives_the_floor() {
    for (names, cause) in
        [(["pupil", "pupil"], "another understudy"), (["model", "nobody"], "unknown provider")]
    {
        let error = builder(Config::shipped()).route(names).build().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let engine = Engine::new(config("provider = 'own'\nproviders.own.kind = 'custom'")).unwrap();
    assert!(matches!(engine.status(), Status::Unavailable(cause) if cause.contains("registered")));
}

#[test]
fn the_pace_holds_back_only_calls_to_a_model() {
    let paced = || never_audited().pace(Pace::new());
    let alone = routed(paced(), ["pupil"]);
    assert!((0..30).all(|n| path(&alone.decide(lair(n))) == "understudy asked"));

    let in_front = routed(paced(), ["pupil", "model"]);
    let paths = [SURE, UNSURE, SURE, UNSURE].map(|n| path(&in_front.decide(lair(n))));
    assert_eq!(
        paths,
        ["understudy asked", "ai asked", "understudy asked", "understudy throttled pace"]
    );

    let behind = routed(paced(), ["model", "pupil"]);
    let paths = [SURE, SURE].map(|n| path(&behind.decide(lair(n))));
    assert_eq!(paths, ["ai asked", "understudy throttled pace"]);

    let always_audited = config("[providers.pupil]\nkind = 'custom'\naudit = 1").pace(Pace::new());
    let audited = routed(always_audited, ["pupil", "model"]);
    let paths = [SURE, SURE].map(|n| path(&audited.decide(lair(n))));
    assert_eq!(paths, ["ai asked", "understudy asked"]);
}

#[test]
fn a_scope_that_switches_gets_the_new_providers_deadline_and_none_of_the_old_ones_replies() {
    let local = cave_lover(4000).with_profile(Profile::local("local"));
    let builder = Engine::builder(Config::shipped()).provider("local", local.clone());
    let engine = builder.provider("hosted", cave_lover(4000)).without_threads().build().unwrap();
    assert_eq!(Vec::from_iter(engine.providers()), ["none", "local", "hosted"]);
    let on_hosted = engine.ask(lair(1));

    engine.set_provider(Use::Decide, Some("local")).unwrap();
    assert_eq!((engine.decide(lair(1)).by, local.calls()), (By::Local, 1));
    assert_eq!(on_hosted.wait().why, Some(Why::Slow));
}

#[test]
fn one_use_can_have_a_route_of_its_own() {
    let builder = builder(Config::shipped()).route(["model"]);
    let engine = builder.route_for(Use::Decide, ["none"]).build().unwrap();
    assert_eq!(engine.decide(lair(1)).why, Some(Why::NoAi));
    assert_eq!(engine.status_for(Use::Goals), Status::Ready);
}
