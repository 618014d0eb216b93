use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde_json::{Value, json};

use super::family::{Close, Member};
use super::{Engine, Error, duration};

const ASK_IF_INTERRUPTED_EVERY: Duration = Duration::from_millis(20);

/// A ticket of any kind.
pub(super) trait Claim: Send + Sync {
    fn poll(&self) -> Option<Value>;
    fn wait_at_most(&self, time: Duration);
    fn cancel(&self);
    fn withdraw(&self, question: &str, option: &str) -> bool;
}

impl Claim for crate::Ticket {
    fn poll(&self) -> Option<Value> {
        self.poll().map(|decided| json!(decided))
    }

    fn wait_at_most(&self, time: Duration) {
        self.wait_at_most(time);
    }

    fn cancel(&self) {
        self.cancel();
    }

    fn withdraw(&self, question: &str, option: &str) -> bool {
        self.withdraw(question, option)
    }
}

/// The claim on one ask's result. Dropping it cancels the ask.
#[derive(Clone)]
pub struct Ticket(Arc<Shared>);

struct Shared {
    claim: Member<Box<dyn Claim>>,
    result: OnceLock<Value>,
    engine: Engine,
}

impl Shared {
    fn result(&self) -> Option<&Value> {
        if self.result.get().is_none() {
            self.claim.with(|claim| claim.poll().map(|result| self.result.set(result)));
        }
        self.result.get()
    }
}

impl Close for Shared {
    fn close(&self) {
        self.claim.with(|claim| claim.cancel());
        self.result();
        self.claim.take();
    }
}

impl Ticket {
    pub(super) fn open(engine: &Engine, claim: Box<dyn Claim>) -> Self {
        let shared = Arc::new(Shared {
            claim: Member::new(claim),
            result: OnceLock::new(),
            engine: engine.clone(),
        });
        engine.0.family.adopt(&shared);
        Self(shared)
    }

    /// The result, once it has landed, and on every call after that. It never blocks.
    pub fn poll(&self) -> Option<&Value> {
        if self.0.result().is_none() {
            self.0.engine.tick_for_poll();
        }
        self.0.result()
    }

    /// Blocks for the result, with no need to tick. `None` if `seconds` pass or it is interrupted
    /// first, which leaves the ask open.
    pub fn wait(
        &self,
        seconds: Option<f64>,
        mut interrupted: impl FnMut() -> bool,
    ) -> Result<Option<&Value>, Error> {
        let time = seconds.map_or(Ok(Duration::MAX), |seconds| duration("the timeout", seconds))?;
        let real_time = &self.0.engine.0.real_time;
        let started = seconds.map(|_| real_time.elapsed());
        loop {
            let left = started
                .map_or(time, |at| time.saturating_sub(real_time.elapsed().saturating_sub(at)));
            let is_open =
                self.0.claim.with(|claim| claim.wait_at_most(left.min(ASK_IF_INTERRUPTED_EVERY)));
            if self.0.result().is_some() || is_open.is_none() || left.is_zero() || interrupted() {
                return Ok(self.0.result());
            }
        }
    }

    /// Ends the ask now with the floor's answer and `stale`, unless it has ended already.
    pub fn cancel(&self) {
        self.0.claim.with(|claim| claim.cancel());
    }

    /// Rules out an option, as [`crate::Ticket::withdraw`] does.
    pub fn withdraw(&self, question: &str, option: &str) -> bool {
        self.0.claim.with(|claim| claim.withdraw(question, option)).unwrap_or(false)
    }
}

impl std::fmt::Debug for Ticket {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ticket").finish_non_exhaustive()
    }
}
