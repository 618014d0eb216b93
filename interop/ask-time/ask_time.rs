//! Prints the median microseconds of an ask. Usage: `ask_time engine|bevy STATE_JSON`

use std::error::Error;
use std::time::{Duration, Instant};
use std::{env, thread};

use bevy_app::App;
use bevy_playcall::{Ask, PlaycallPlugin};
use bevy_time::TimePlugin;
use playcall::{Engine, Picks, Question, Questions, Request, State, Untyped};

fn main() -> Result<(), Box<dyn Error>> {
    let [way, state] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage".into());
    };
    let questions = Questions::new()
        .with("act", Question::choice("What next?", [("flee", "Run"), ("fight", "Attack")]))
        .with("alarm", Question::yes_no("Raise the alarm?"));
    let decision = || {
        Untyped::from(Request::new(State::from_json(state), questions.clone()))
            .or(Picks::new().with("act", "flee"))
    };
    let (engine, mut app) = (Engine::start()?, App::new());
    let guard = app
        .add_plugins((TimePlugin, PlaycallPlugin::new(engine.clone()).waiting()))
        .world_mut()
        .spawn_empty()
        .id();
    let mut time = || {
        thread::sleep(Duration::from_micros(500));
        let started = Instant::now();
        if way == "bevy" {
            app.world_mut().entity_mut(guard).insert(Ask::new(decision()));
            (started.elapsed(), app.update()).0
        } else {
            let ticket = engine.ask(decision());
            (started.elapsed(), ticket.wait()).0
        }
    };
    let mut times: Vec<_> = (0..3000).map(|_| time()).collect();
    times.sort_unstable();
    println!("{}", times[times.len() / 2].as_secs_f64() * 1e6);
    Ok(())
}
