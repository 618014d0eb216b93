use std::fmt;

/// Whether a model can answer. Until it is ready, the floor does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Its files are being downloaded.
    Downloading {
        /// The bytes so far.
        done: u64,
        /// The bytes in all.
        total: u64,
    },
    /// It is being looked for, or read into memory.
    Loading,
    /// It can answer.
    Ready,
    /// It cannot answer. The text says why, and what to do.
    Unavailable(String),
}

impl Status {
    /// Whether waiting will change it.
    pub fn is_starting(&self) -> bool {
        matches!(self, Self::Downloading { .. } | Self::Loading)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Downloading { done, total } => {
                let (done, total) = (done / 1_000_000, total / 1_000_000);
                write!(f, "the model is downloading ({done} of {total} MB)")
            }
            Self::Loading => f.write_str("the model is loading"),
            Self::Ready => f.write_str("the model is ready"),
            Self::Unavailable(cause) => f.write_str(cause),
        }
    }
}
