//! A model that does as a test says.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use playcall_core::provider::{Call, Failure, Profile, Provider, Reply};
use serde_json::Value;

type Ending = Result<Reply, Failure>;
type Script = Box<dyn FnMut(&Call) -> (Duration, Ending) + Send>;

/// A scripted model for tests. With [`Engine::simulated`](crate::Engine::simulated) it runs on
/// tick time, so a test of a slow model is instant and repeats exactly.
///
/// Clones share one model. History marks its answers as `mock`.
#[derive(Clone)]
pub struct SimulatedModel {
    profile: Profile,
    state: Arc<Mutex<State>>,
}

struct State {
    script: Script,
    calls: usize,
    /// By when each is due, then by order of starting.
    in_flight: BTreeMap<(Duration, usize), (Call, Ending)>,
}

impl SimulatedModel {
    /// Gives these System One `answers` to every call, after `delay`.
    pub fn answering(answers: Value, delay: Duration) -> Self {
        Self::scripted(move |_| (delay, Ok(Reply::new(answers.clone()))))
    }

    /// Asks `script` how long each call takes, and how it ends.
    pub fn scripted(
        script: impl FnMut(&Call) -> (Duration, Result<Reply, Failure>) + Send + 'static,
    ) -> Self {
        let state = State { script: Box::new(script), calls: 0, in_flight: BTreeMap::new() };
        Self { profile: Profile::hosted("simulated").mock(), state: Arc::new(Mutex::new(state)) }
    }

    /// Passes for another sort of provider than a hosted one.
    #[must_use]
    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile: profile.mock(), ..self }
    }

    /// How many calls it has had.
    pub fn calls(&self) -> usize {
        self.state.lock().calls
    }
}

impl Provider for SimulatedModel {
    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    fn start(&self, call: Call) {
        let state = &mut *self.state.lock();
        state.calls += 1;
        let (delay, ending) = (state.script)(&call);
        state.in_flight.insert((call.started().saturating_add(delay), state.calls), (call, ending));
    }

    fn advance(&self, now: Duration) -> Option<Duration> {
        let in_flight = &mut self.state.lock().in_flight;
        while let Some(due) = in_flight.first_entry().filter(|first| first.key().0 <= now) {
            let (call, ending) = due.remove();
            call.finish(ending);
        }
        in_flight.keys().next().map(|(due, _)| *due)
    }
}

impl std::fmt::Debug for SimulatedModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SimulatedModel").field("profile", &self.profile).finish_non_exhaustive()
    }
}
