use std::io;

/// Why an engine could not be set up. Asking never fails.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The configuration is wrong. The text names the source, the key and the cause.
    #[error("{0}")]
    Config(String),
    /// The system refused something.
    #[error("cannot {action}: {cause}")]
    #[non_exhaustive]
    System {
        /// What was being done.
        action: String,
        /// The system's reason.
        cause: io::Error,
    },
}

impl Error {
    pub(crate) fn system(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::System { action: action.into(), cause }
    }

    /// A file that is missing or holds the wrong thing is the caller's mistake, and not the
    /// system's.
    pub(crate) fn file(action: &str, name: &str) -> impl FnOnce(io::Error) -> Self + use<> {
        let action = format!("{action} {name}");
        |cause| match cause.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::InvalidData | io::ErrorKind::IsADirectory => {
                Self::Config(format!("cannot {action}: {cause}"))
            }
            _ => Self::System { action, cause },
        }
    }
}
