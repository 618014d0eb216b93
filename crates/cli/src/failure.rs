use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::show::plain;

/// Why a command did not do its job.
pub enum Failure {
    /// The user's input or usage is wrong: exit 2.
    BadInput(String),
    /// Anything else: exit 1.
    Other(String),
    /// Whoever was reading the output has had enough.
    OutputClosed,
}

impl Failure {
    pub fn other(cause: impl Display) -> Self {
        Self::Other(cause.to_string())
    }

    pub fn report(self) -> ExitCode {
        let (message, code) = match self {
            Self::BadInput(message) => (message, ExitCode::from(2)),
            Self::Other(message) => (message, ExitCode::FAILURE),
            Self::OutputClosed => return ExitCode::SUCCESS,
        };
        let lines: Vec<_> = message.lines().map(plain).collect();
        _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
        code
    }
}

impl From<playcall::Error> for Failure {
    fn from(error: playcall::Error) -> Self {
        match error {
            playcall::Error::Config(problem) => Self::BadInput(problem),
            other => Self::other(other),
        }
    }
}

impl From<playcall_server::Refusal> for Failure {
    fn from(refusal: playcall_server::Refusal) -> Self {
        if refusal.is_bad_input() {
            Self::BadInput(refusal.to_string())
        } else {
            Self::other(refusal)
        }
    }
}

impl From<playcall_practice::Error> for Failure {
    fn from(error: playcall_practice::Error) -> Self {
        match error {
            playcall_practice::Error::BadGame(problem) => Self::BadInput(problem),
            other => Self::other(other),
        }
    }
}
