//! The plugin, headless and on a simulated clock.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_playcall::{Answered, Ask, GuideRoom, Ordered, Playcall, PlaycallPlugin};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use playcall::goals::{Goal, GoalStyle};
use playcall::guides::{self, Guides, Vocabulary};
use playcall::provider::Reply;
use playcall::{Choose, Config, Decision, Engine, Replay, Rules, Seat, SimulatedModel, Why, json};

playcall::options! { enum Tactic { Fight = "Attack", Flee = "Run" } }

#[derive(Resource, Default)]
struct Heard(Vec<(Entity, Tactic, Option<Why>)>);

fn coward(delay_ms: u64) -> SimulatedModel {
    let answers = json!({
        "choice": {"probabilities": {"Fight": 0.1, "Flee": 0.9}},
        "next": {"probabilities": {"A": 0.1, "B": 0.9}},
    });
    SimulatedModel::answering(answers, Duration::from_millis(delay_ms))
}

fn game(plugin: PlaycallPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)))
        .init_resource::<Heard>()
        .add_observer(|on: On<Answered<Tactic>>, mut heard: ResMut<Heard>| {
            heard.0.push((on.entity, on.decided.answer, on.decided.why));
        });
    app.update();
    app
}

fn choice(state: &str) -> Choose<Tactic> {
    Choose::new(state, "What now?", Tactic::Fight)
}

fn play(app: &mut App, frames: usize) -> Vec<(Entity, Tactic, Option<Why>)> {
    (0..frames).for_each(|_| app.update());
    std::mem::take(&mut app.world_mut().resource_mut::<Heard>().0)
}

#[test]
fn an_answer_comes_once_on_its_frame_and_takes_the_ask_away() {
    let mut app = game(PlaycallPlugin::new(Engine::simulated(coward(100)).unwrap()));
    let guard = app.world_mut().spawn((Name::new("Ulf"), Ask::new(choice("hurt")))).id();
    assert_eq!(play(&mut app, 4), []);
    assert_eq!(play(&mut app, 1), [(guard, Tactic::Flee, None)]);
    assert!(!app.world().entity(guard).contains::<Ask>());
    assert_eq!(play(&mut app, 10), []);
    assert_eq!(app.world().resource::<Playcall>().history()[0].agent.as_deref(), Some("Ulf"));
}

#[test]
fn despawning_removing_and_replacing_cancel() {
    let mut app = game(PlaycallPlugin::new(Engine::simulated(coward(100)).unwrap()));
    let [dead, calmed, alarmed] =
        ["a", "b", "c"].map(|state| app.world_mut().spawn(Ask::new(choice(state))).id());
    play(&mut app, 2);
    app.world_mut().despawn(dead);
    app.world_mut().spawn_empty();
    app.world_mut().entity_mut(calmed).remove::<Ask>();
    app.world_mut().entity_mut(alarmed).insert(Ask::new(choice("d")));
    assert_eq!(play(&mut app, 4), []);
    assert_eq!(play(&mut app, 20), [(alarmed, Tactic::Flee, None)]);
    let history = app.world().resource::<Playcall>().history();
    assert_eq!(history.iter().filter(|record| record.decided.why == Some(Why::Stale)).count(), 3);
}

#[test]
fn the_floor_answers_a_slow_model_and_a_withdrawn_option_is_never_picked() {
    let mut app = game(PlaycallPlugin::new(Engine::simulated(coward(100)).unwrap()));
    let hurried =
        app.world_mut().spawn(Ask::new(choice("a").with(Rules::new().deadline_frames(2)))).id();
    let cornered = app.world_mut().spawn(Ask::new(choice("b"))).id();
    assert!(app.world().get::<Ask>(cornered).unwrap().withdraw("choice", "Flee"));
    assert_eq!(
        play(&mut app, 9),
        [(hurried, Tactic::Fight, Some(Why::Slow)), (cornered, Tactic::Fight, None)]
    );
}

#[test]
fn an_observer_may_despawn_another_asker_and_ask_again() {
    let mut app = game(PlaycallPlugin::new(Engine::simulated(coward(10)).unwrap()));
    let [first, second] =
        ["a", "b"].map(|state| app.world_mut().spawn(Ask::new(choice(state))).id());
    app.add_observer(move |on: On<Answered<Tactic>>, mut commands: Commands| {
        commands.entity(second).try_despawn();
        commands.entity(on.entity).insert(Ask::new(choice("again")));
    });
    assert_eq!(play(&mut app, 3), [(first, Tactic::Flee, None); 3]);
}

#[test]
fn an_entity_sticks_to_its_last_pick() {
    let mut flee = [0.9, 0.45].into_iter().cycle();
    let model = SimulatedModel::scripted(move |_| {
        let flee = flee.next().unwrap();
        (
            Duration::ZERO,
            Ok(Reply::new(
                json!({"choice": {"probabilities": {"Fight": 1.0 - flee, "Flee": flee}}}),
            )),
        )
    });
    let mut app = game(PlaycallPlugin::new(Engine::simulated(model).unwrap()));
    let guard = app.world_mut().spawn_empty().id();
    for state in ["a", "b"] {
        app.world_mut()
            .entity_mut(guard)
            .insert(Ask::new(choice(state).with(Rules::new().sticky(0.2))));
        assert_eq!(play(&mut app, 1), [(guard, Tactic::Flee, None)]);
    }
}

#[test]
fn a_waiting_game_gets_its_goal_on_the_next_frame() {
    #[derive(Resource)]
    struct Chosen(Option<u8>);

    let mut app = game(PlaycallPlugin::new(Engine::simulated(coward(900)).unwrap()).waiting());
    app.add_observer(|on: On<Answered<Option<u8>>>, mut commands: Commands| {
        commands.insert_resource(Chosen(on.decided.answer));
    });
    let goals = [Goal::new(1_u8, 2, "Dig tin"), Goal::new(2, 5, "Dig gold")];
    app.world_mut().spawn(Ask::new(GoalStyle::new("What next?").choice("poor", goals)));
    app.update();
    assert_eq!(app.world().resource::<Chosen>().0, Some(2));
}

#[test]
fn a_guide_obeys_an_ask() {
    #[derive(Resource)]
    struct Said(Option<String>);

    let engine = Engine::new(Config::shipped()).unwrap();
    let vocabulary = Vocabulary::from_json(include_str!("../../../examples/mountain/agents.json"));
    let (mut guides, tess) = (Guides::new(&engine, vocabulary.unwrap()), Seat::new(7).unwrap());
    guides.add_player(Seat::FIRST, None);
    guides.add_guide(tess);
    guides.see(tess, &json!({"routes": ["ice-cave"]})).unwrap();
    guides.ask(tess, guides::Ask::new("climb", Seat::FIRST).with("route", "ice-cave")).unwrap();
    let mut app = game(PlaycallPlugin::new(engine).waiting());
    app.world_mut().spawn(GuideRoom(guides)).observe(|on: On<Ordered>, mut commands: Commands| {
        commands.insert_resource(Said(on.order.act.goal.clone()));
    });
    play(&mut app, 60);
    assert_eq!(app.world().resource::<Said>().0.as_deref(), Some("climb"));
}

#[test]
fn a_recorded_game_replays_frame_for_frame() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.playcall");
    let run = |engine: &Engine| -> Vec<Vec<Tactic>> {
        let mut app = game(PlaycallPlugin::new(engine.clone()));
        let frame = |number: u32| {
            app.world_mut().spawn(Ask::new(choice(&number.to_string())));
            play(&mut app, 1).into_iter().map(|(_, tactic, _)| tactic).collect()
        };
        (0..20).map(frame).collect()
    };
    let builder = || Engine::builder(Config::shipped());
    let recording =
        builder().provider("test", coward(70)).without_threads().record(&file).build().unwrap();
    let recorded = run(&recording);
    recording.save_recording().unwrap();
    assert_eq!(recorded.concat(), [Tactic::Flee; 17]);

    let replaying = builder().replay(&file).build().unwrap();
    assert_eq!(run(&replaying), recorded);
    assert_eq!(replaying.replay(), Some(Replay::Finished));
}

#[test]
fn an_episode_begins_with_an_event_and_after_the_last_the_app_exits() {
    #[derive(Resource, Default)]
    struct Seeds(Vec<u64>);

    let engine = Engine::builder(Config::shipped().seed(4)).without_threads().build().unwrap();
    let mut app = game(PlaycallPlugin::new(engine).with_episodes());
    app.init_resource::<Seeds>().add_observer(
        |on: On<bevy_playcall::EpisodeBegan>, mut seeds: ResMut<Seeds>| seeds.0.push(on.seed),
    );
    play(&mut app, 3);
    assert_eq!((&app.world().resource::<Seeds>().0, app.should_exit()), (&vec![4], None));
    app.world_mut().resource_mut::<Playcall>().end_episode(1.0);
    play(&mut app, 1);
    assert_eq!(app.should_exit(), Some(bevy_app::AppExit::Success));
}
