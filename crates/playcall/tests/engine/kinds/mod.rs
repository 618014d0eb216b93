#[cfg(feature = "chat")]
mod chat;
mod crew;
mod director;
mod goals;
mod guide;
mod vocabulary;

use std::sync::Arc;

use playcall::guides::{Moment, Turn, Vocabulary};
use playcall::{Seat, Value, json};

pub const AGENTS: &str = include_str!("../../../../../examples/mountain/agents.json");

pub fn view() -> Value {
    serde_json::from_str(include_str!("../../../../../examples/mountain/view.json")).unwrap()
}

pub fn mountain() -> Arc<Vocabulary> {
    Vocabulary::from_json(AGENTS).unwrap().into()
}

pub fn seat(number: u8) -> Seat {
    Seat::new(number).unwrap()
}

/// A moment on the mountain, with the example's view unless `given` has one.
pub fn turn(mut given: Value) -> Turn {
    if given["view"].is_null() {
        given["view"] = view();
    }
    Moment::from_value(mountain(), &given).0.unwrap().into()
}

/// Answers that are sure of these options.
pub fn sure_of(picks: &[(&str, &str)]) -> Value {
    picks.iter().map(|(id, option)| (*id, json!({"probabilities": {*option: 1.0}}))).collect()
}
