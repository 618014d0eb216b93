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
}
