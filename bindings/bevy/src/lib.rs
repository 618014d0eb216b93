//! Playcall for Bevy. Add [`PlaycallPlugin`], put an [`EntityAsk`] on an entity, and observe
//! [`Answered`].

mod ask;
mod episodes;
mod guides;

pub use ask::{Answered, EntityAsk};
pub use episodes::EpisodeBegan;
pub use guides::{GuideRoom, Ordered};

use std::ops::Deref;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};
use playcall::{Engine, Episode};

/// Another name for [`EntityAsk`].
pub type Ask = EntityAsk;

/// Ticks an engine each frame, on virtual time, and delivers its answers in `PreUpdate`.
#[must_use]
pub struct PlaycallPlugin {
    engine: Engine,
    waits: bool,
    plays_episodes: bool,
}

impl PlaycallPlugin {
    /// The plugin for this engine, which may be recording or replaying.
    pub fn new(engine: Engine) -> Self {
        Self { engine, waits: false, plays_episodes: false }
    }

    /// Has each frame block for the answers to the last one's asks, for headless and turn-based
    /// games.
    pub fn waiting(self) -> Self {
        Self { waits: true, ..self }
    }

    /// Triggers [`EpisodeBegan`] for each of the engine's episodes, and exits the app after the last.
    /// There is one, unless `playcall practice` or `playcall compare` asks for more.
    pub fn with_episodes(self) -> Self {
        Self { plays_episodes: true, ..self }
    }
}

impl Plugin for PlaycallPlugin {
    fn build(&self, app: &mut App) {
        let playcall = Playcall {
            engine: self.engine.clone(),
            waits: self.waits,
            frame: 0,
            asks: 0,
            episode: None,
        };
        let systems = (tick, ask::deliver, guides::deliver).chain().in_set(PlaycallSystems);
        app.insert_resource(playcall).add_systems(PreUpdate, systems);
        if self.plays_episodes {
            app.add_systems(
                PreUpdate,
                episodes::begin_the_next.before(tick).in_set(PlaycallSystems),
            );
        }
    }
}

/// The systems that tick the engine and trigger [`Answered`] and [`Ordered`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlaycallSystems;

/// The plugin's engine, for its status, seed, inputs and the rest.
#[derive(Resource)]
pub struct Playcall {
    engine: Engine,
    waits: bool,
    frame: u64,
    asks: u64,
    episode: Option<Episode>,
}

impl Deref for Playcall {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

fn tick(mut playcall: ResMut<Playcall>, time: Res<Time<Virtual>>) {
    playcall.frame += 1;
    playcall.tick(playcall.frame, time.elapsed());
}

/// Runs the examples in the docs as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/understudy.md")]
struct Understudy;
