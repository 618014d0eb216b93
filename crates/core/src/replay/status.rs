use std::fmt;

/// How a scope's replay stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Replay {
    /// More of the recording is to come.
    Playing,
    /// All of it has been played. From here on the floor answers.
    Finished,
    /// The game did something that it did not do in the recording. From there on the floor answers.
    Diverged(Divergence),
}

/// The first decision of a replay that differs from its recording.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The scope's name.
    pub scope: String,
    /// The ask's number within it, which is `n` in history; 0 if the scope itself is not in the
    /// recording.
    pub number: u64,
    /// The kind of decision.
    pub kind: String,
    /// The frame on which the difference showed.
    pub frame: u64,
    /// What differs.
    pub message: String,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scope, number, kind, frame, message } = self;
        if *number == 0 {
            return write!(f, "the replay diverged in scope {scope:?}: {message}");
        }
        write!(
            f,
            "the replay diverged on frame {frame}, at decision {number} ({kind}) of scope \
             {scope:?}: {message}"
        )
    }
}

impl std::error::Error for Divergence {}
