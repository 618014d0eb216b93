use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

/// Why the embedded model cannot be had. The message says what to do.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ModelError(#[from] pub(crate) Cause);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(
        "the embedded model is not on this computer and cannot be downloaded ({0}). Run `playcall \
         model fetch` when online, or set `path` under [providers.embedded] to a folder made by \
         `playcall model fetch --to DIR`"
    )]
    Offline(String),
    #[error(
        "cannot load the embedded model from {}: {cause}. `playcall model fetch --to DIR` makes \
         a complete model folder, and `playcall model fetch` mends the cache",
        path.display()
    )]
    Unreadable { path: PathBuf, cause: String },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: std::io::Error },
    #[error("the embedded model failed: {0}")]
    Failed(String),
}

impl ModelError {
    pub(crate) fn unreadable(path: &Path, cause: impl ToString) -> Self {
        Self(Cause::Unreadable { path: path.to_owned(), cause: cause.to_string() })
    }

    pub(crate) fn failed(cause: impl ToString) -> Self {
        Self(Cause::Failed(cause.to_string()))
    }

    pub(crate) fn if_stopped(stop: &CancellationToken) -> Result<(), Self> {
        if stop.is_cancelled() { Err(Self::stopped()) } else { Ok(()) }
    }

    pub(crate) fn stopped() -> Self {
        Self::failed("the engine stopped")
    }

    pub(crate) fn offline(cause: impl ToString) -> Self {
        Self(Cause::Offline(cause.to_string()))
    }

    pub(crate) fn unwritable(path: &Path, cause: std::io::Error) -> Self {
        Self(Cause::Unwritable { path: path.to_owned(), cause })
    }
}
