//! A guard decides what to do while the frames go on.

use std::time::Duration;

use bevy_app::{App, AppExit, ScheduleRunnerPlugin, Startup};
use bevy_ecs::prelude::*;
use bevy_playcall::{Answered, EntityAsk, PlaycallPlugin};
use bevy_time::TimePlugin;
use playcall::{Choose, Engine, json};

playcall::options! {
    enum Tactic {
        Fight = "Attack, since he is healthy and well armed",
        Flee = "Run for help, since he is hurt",
    }
}

fn main() -> Result<AppExit, playcall::Error> {
    let engine = Engine::start()?;
    engine.ready(); // Optional: without it, the floor answers until the model loads.
    let frames = ScheduleRunnerPlugin::run_loop(Duration::from_millis(16));
    Ok(App::new()
        .add_plugins((frames, TimePlugin, PlaycallPlugin::new(engine)))
        .add_systems(Startup, spawn_guard)
        .add_observer(act)
        .run())
}

fn spawn_guard(mut commands: Commands) {
    let state = json!({ "guard": { "health": "badly wounded", "weapon": "broken" } });
    let choice = Choose::new(&state, "What does the guard do?", Tactic::Fight);
    commands.spawn((Name::new("guard"), EntityAsk::new(choice)));
}

fn act(answered: On<Answered<Tactic>>, mut exit: MessageWriter<AppExit>) {
    println!("{:?}, by {}", answered.decided.answer, answered.decided.by);
    exit.write(AppExit::Success);
}
