//! Plays a game many times, here or on a Ray cluster.
//!
//! [`Practice`] learns from its score, and [`Compare`] measures providers against each other. Both
//! run the [`Game`]'s command in workers, which stay alive from one episode to the next if the game
//! asks for episodes. This crate is stable only through the `playcall` command.

pub mod compare;
mod game;
pub mod practice;
pub mod ray;
mod statistics;
mod stop;

pub use compare::Compare;
pub use game::{Fault, Game};
pub use practice::Practice;
pub use stop::Stop;

/// Why there is no result. The text names the cause.
#[derive(Clone, Debug, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Error {
    /// The command cannot be run, or the game cannot be practised as it is.
    #[error("{0}")]
    BadGame(String),
    /// The system refused something.
    #[error("{0}")]
    System(String),
    /// It was told to stop before it had anything to show.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    fn system<E: std::fmt::Display>(action: &str) -> impl Fn(E) -> Self {
        move |cause| Self::System(format!("cannot {action}: {cause}"))
    }
}
