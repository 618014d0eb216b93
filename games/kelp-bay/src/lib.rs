//! Kelp Bay: salvage wrecks before the air runs out, while eels hunt you.
//!
//! `sim` is the game, and knows nothing of models. `brains` puts its questions to Playcall, and a
//! `dive` steps the two together. [`play_headless`] runs dives on game time, and [`Host`] runs
//! them in real time for a browser, from a seat in a room of the real server.

mod brains;
mod dive;
mod headless;
mod host;
mod sim;

pub use dive::Summary;
pub use headless::{play_episode, play_headless};
pub use host::Host;

/// The game's name in history and in a server's routes.
pub const NAME: &str = "kelp-bay";

/// How long a dive lasts, unless a headless run says otherwise.
pub const DIVE_SECONDS: u32 = 90;

/// What practice made of the autopilot's choices. `docs/kelp-bay.md` has the command.
const PRACTISED_DIVER: &[u8] = include_bytes!("../diver.understudy");
const AGENTS_JSON: &str = include_str!("../agents.json");
