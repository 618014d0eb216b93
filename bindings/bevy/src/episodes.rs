//! Episodes as events, so that `playcall practice` and `playcall compare` can play a Bevy game.

use bevy_app::AppExit;
use bevy_ecs::prelude::*;

use crate::Playcall;

/// An episode has begun. Despawn the last one's world, and make a new one from this seed.
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EpisodeBegan {
    /// What to seed the world from.
    pub seed: u64,
}

impl Playcall {
    /// Says that part of the running episode's score has just been earned. It is optional.
    pub fn reward(&self, amount: f64) {
        if let Some(episode) = &self.episode {
            episode.reward(amount);
        }
    }

    /// The same, credited to the entities with this `Name`.
    pub fn reward_agent(&self, name: &str, amount: f64) {
        if let Some(episode) = &self.episode {
            episode.reward_agent(name, amount);
        }
    }

    /// Gives the running episode's score. On the next frame another begins, or the app exits.
    pub fn end_episode(&mut self, score: f64) {
        if let Some(episode) = self.episode.take() {
            episode.end(score);
        }
    }
}

pub(crate) fn begin_the_next(world: &mut World, mut has_had_a_frame: Local<bool>) {
    let mut playcall = world.resource_mut::<Playcall>();
    // No time passes in an app's first frame, which would make its first episode unlike the rest.
    if !std::mem::replace(&mut has_had_a_frame, true) || playcall.episode.is_some() {
        return;
    }
    let Some(episode) = playcall.engine.next_episode() else {
        world.write_message(AppExit::Success);
        return;
    };
    let seed = episode.seed();
    (playcall.episode, playcall.frame) = (Some(episode), 0);
    world.trigger(EpisodeBegan { seed });
    world.flush();
}
