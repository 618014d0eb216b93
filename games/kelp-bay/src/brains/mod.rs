//! The game's questions. Numbers are compared here, and the model gets words.

mod autopilot;
pub mod director;
pub mod guide;

pub use autopilot::Autopilot;

use playcall::words;

use crate::sim::Diver;

fn air(diver: &Diver) -> &'static str {
    words::scale(diver.air, 0.0..=100.0, ["almost out", "low", "enough", "plenty"])
}

fn treasure(diver: &Diver) -> &'static str {
    match diver.cargo.len() {
        0 => "nothing",
        1..3 => "a little treasure",
        _ => "a lot of treasure",
    }
}
