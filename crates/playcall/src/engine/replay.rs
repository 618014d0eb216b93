//! Recording a run, and playing it again.

use std::path::PathBuf;

use parking_lot::Mutex;
use playcall_core::replay::{Replay, Tracks};
use playcall_store::RecordingFile;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Engine;
use crate::Error;
use crate::driver::Taping;

pub(super) enum TapeFile {
    Record(PathBuf),
    Replay(PathBuf),
}

pub(super) enum Tape {
    Recording(Taping),
    Replaying(Mutex<Tracks>),
}

impl TapeFile {
    pub(super) fn open(self, has_threads: bool) -> Result<Tape, Error> {
        Ok(match self {
            Self::Record(path) => Tape::Recording(Taping::start(&path, has_threads)?),
            Self::Replay(path) => Tape::Replaying(
                RecordingFile::read(&path).map_err(Error::file("replay", &path))?.into(),
            ),
        })
    }
}

impl Engine {
    /// How this scope's replay stands, or `None` if it is not in one.
    pub fn replay(&self) -> Option<Replay> {
        self.scope.state.lock().scope.replay()
    }

    /// Passes what came from outside the game on this frame, such as key presses, through the
    /// recording. A replay gets the recorded ones in place of `live`.
    pub fn inputs<T: Serialize + DeserializeOwned>(&self, live: Vec<T>) -> Vec<T> {
        let is_recorded = self.scope.taping().is_some() && !live.is_empty();
        let given = is_recorded.then(|| serde_json::to_value(&live));
        let warn =
            |cause: &_| tracing::warn!("the game's inputs do not fit the recording: {cause}");
        let state = &mut *self.scope.state.lock();
        let recorded = state.scope.inputs(given.and_then(|given| given.inspect_err(warn).ok()));
        self.scope.tape_drafts(state);
        if state.scope.replay().is_none() {
            return live;
        }
        recorded
            .and_then(|recorded| serde_json::from_value(recorded).inspect_err(warn).ok())
            .unwrap_or_default()
    }

    /// Blocks until the recording holds all that has happened, and says if any of it is lost.
    /// Dropping the engine writes it out too.
    pub fn save_recording(&self) -> Result<(), Error> {
        self.scope.taping().map_or(Ok(()), Taping::save)
    }

    /// This scope's seed, which in a replay is the recording's. Seed the game's own world from it,
    /// and both replays and `playcall compare` get the world that they need.
    pub fn seed(&self) -> u64 {
        self.scope.state.lock().scope.info().seed
    }
}
