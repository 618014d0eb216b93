//! Recording a run, and playing it again.

use playcall_core::replay::Replay;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Engine;
use crate::Error;

impl Engine {
    /// How this scope's replay stands, or `None` if it is not in one.
    pub fn replay(&self) -> Option<Replay> {
        self.scope.state.lock().scope.replay()
    }

    /// Passes what came from outside the game on this frame, such as key presses, through the
    /// recording. A replay gets the recorded ones in place of `live`.
    pub fn inputs<T: Serialize + DeserializeOwned>(&self, live: Vec<T>) -> Vec<T> {
        let is_recorded = self.scope.recording_writer().is_some() && !live.is_empty();
        let given = is_recorded.then(|| serde_json::to_value(&live));
        let warn =
            |cause: &_| tracing::warn!("the game's inputs do not fit the recording: {cause}");
        let state = &mut *self.scope.state.lock();
        let recorded = state.scope.inputs(given.and_then(|given| given.inspect_err(warn).ok()));
        self.scope.record_drafts(state);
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
        match self.scope.recording_writer() {
            Some(writer) => writer.save().map_err(Error::file("record to", writer.name())),
            None => Ok(()),
        }
    }

    /// This scope's seed, which in a replay is the recording's. Seed the game's own world from it,
    /// and both replays and `playcall compare` get the world that they need.
    pub fn seed(&self) -> u64 {
        self.scope.state.lock().scope.info().seed
    }
}
