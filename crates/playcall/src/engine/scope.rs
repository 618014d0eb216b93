//! A scope as threads share it: behind a lock, with a mailbox that the worker fills.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::task::Waker;
use std::time::Duration;

use atomic_waker::AtomicWaker;
use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;
use playcall_core::answer::{Picks, Refusal, Why};
use playcall_core::decision::Decision;
use playcall_core::message::{Outcome, ScopeInfo};
use playcall_core::replay::Track;
use playcall_core::scope::{Ask, Landing, Pace, Privacy, Scope};
use serde_json::Value;

use super::Runtime;
use super::replay::Tape;
use super::ticket::{Land, Promise, Slot};
use crate::driver::{Address, Message, Taping};

/// What sets a scope apart from its engine. A name alone converts into this.
#[derive(Clone, Debug)]
#[must_use]
pub struct ScopeSettings {
    name: String,
    game: Option<String>,
    seed: Option<u64>,
    /// Unless it is the engine's.
    pace: Option<Option<Pace>>,
    privacy: Privacy,
    is_live: bool,
}

impl ScopeSettings {
    /// A scope with the engine's settings. The name goes into history and into every draw.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            game: None,
            seed: None,
            pace: None,
            privacy: Privacy::default(),
            is_live: false,
        }
    }

    /// Sets the game's name in history.
    pub fn game(self, name: impl Into<String>) -> Self {
        Self { game: Some(name.into()), ..self }
    }

    /// Sets the seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Limits how often it may ask.
    pub fn pace(self, pace: Pace) -> Self {
        Self { pace: Some(Some(pace)), ..self }
    }

    /// Lifts the pace that the config sets for every scope.
    pub fn unpaced(self) -> Self {
        Self { pace: Some(None), ..self }
    }

    /// Whether history keeps the bodies of its requests, as it does by default.
    pub fn record(mut self, record: bool) -> Self {
        self.privacy.unrecorded = !record;
        self
    }

    /// Leaves it out of recordings and replays, as for a lobby beside the match.
    pub fn live(self) -> Self {
        Self { is_live: true, ..self }
    }

    /// Has the sanitizer also drop keys called `text`, for states that strangers write.
    #[doc(hidden)]
    pub fn without_text(mut self) -> Self {
        self.privacy.drops_text = true;
        self
    }
}

impl From<&str> for ScopeSettings {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for ScopeSettings {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}

/// Who is asking, when it is an agent.
#[derive(Default)]
pub(super) struct Asker {
    pub(super) agent: Option<Arc<str>>,
    pub(super) current: Option<Picks>,
}

pub(super) struct SharedScope {
    pub(super) runtime: Arc<Runtime>,
    pub(super) state: Mutex<State>,
    mailbox: (Sender<Outcome>, Receiver<Outcome>),
    sleeper: Arc<AtomicWaker>,
    is_live: bool,
}

pub(super) struct State {
    pub(super) scope: Scope<Box<dyn Land>>,
    last_tick: Option<Duration>,
    names: [Vec<String>; 2],
}

/// Who told the scope of players' names. Neither replaces the other's.
pub(super) enum Names {
    Given,
    Seated,
}

/// How a waiting call stands.
pub(super) enum Wait {
    /// The answer has landed, or another thread is landing it and will say so.
    Over,
    AtMost(Duration),
}

impl SharedScope {
    pub(super) fn new(runtime: Arc<Runtime>, settings: ScopeSettings) -> Self {
        let keys = &runtime.config.keys;
        let tape = runtime.tape.as_ref().filter(|_| !settings.is_live);
        let track = match tape {
            Some(Tape::Replaying(tracks)) => Some(tracks.lock().take(&settings.name)),
            _ => None,
        };
        let info = ScopeInfo {
            id: runtime.scopes_made.fetch_add(1, Ordering::Relaxed),
            name: settings.name,
            game: settings.game.or_else(|| keys.game.clone()),
            seed: track.as_ref().and_then(Track::seed).or(settings.seed).unwrap_or(keys.seed),
            client: None,
            routes: Default::default(),
        };
        let mut scope = Scope::new(info, settings.pace.unwrap_or(keys.pace), settings.privacy);
        track.into_iter().for_each(|track| scope.play(track));
        if let Some(Tape::Recording(taping)) = tape {
            scope.record();
            taping.add(scope.drafts());
        }
        let state = State { scope, last_tick: None, names: Default::default() };
        Self {
            runtime,
            state: Mutex::new(state),
            mailbox: crossbeam_channel::unbounded(),
            sleeper: Arc::default(),
            is_live: settings.is_live,
        }
    }

    pub(super) fn taping(&self) -> Option<&Taping> {
        match &self.runtime.tape {
            Some(Tape::Recording(taping)) if !self.is_live => Some(taping),
            _ => None,
        }
    }

    pub(super) fn tape_drafts(&self, state: &mut State) {
        self.taping().inspect(|taping| taping.add(state.scope.drafts()));
    }

    pub(super) fn ask<D: Decision>(
        &self,
        decision: D,
        asker: Asker,
    ) -> (u64, Arc<Slot<D::Answer>>) {
        let runtime = &*self.runtime;
        let request = decision.request();
        let permit = runtime.backlog.take(request.size());
        let backlogged =
            || Refusal::throttled(Why::Busy, "asks come faster than they can be read", None);
        let mut ask = Ask {
            kind: D::KIND,
            used_for: D::USE,
            agent: asker.agent,
            current: asker.current,
            request,
            rules: decision.rules().or(runtime.rules),
            default_deadline: runtime.deadlines[D::USE as usize],
            refusal: permit.is_none().then(backlogged),
            cover: None,
            at: runtime.driver.now(),
        };
        let slot = Arc::new(Slot::default());
        let address = Address {
            mailbox: self.mailbox.0.clone(),
            waiters: [slot.waiter.clone(), self.sleeper.clone()],
        };
        let promise = Promise { decision, slot: slot.clone(), submitted: permit.is_some() };

        // Sent under the lock, so that it reaches the worker before word of the ticket's end.
        let mut state = self.state.lock();
        self.collect(&mut state);
        ask.cover = runtime.routes.cover(D::USE, state.scope.info());
        let submission = state.scope.ask(ask, Box::new(promise));
        let number = submission.number();
        self.tape_drafts(&mut state);
        match permit {
            Some(permit) => runtime.driver.inbox.post(Message::Submit(submission, address, permit)),
            None => runtime.recorder.count_lost(1),
        }
        (number, slot)
    }

    pub(super) fn tick(&self, frame: u64, now: Duration) {
        let landed: Vec<_> = {
            let state = &mut *self.state.lock();
            let passed = state.scope.tick(frame, now);
            self.tape_drafts(state);
            self.runtime.driver.tick(&mut state.last_tick, passed);
            self.collect(state);
            std::iter::from_fn(|| state.scope.land_due()).collect()
        };
        landed.into_iter().for_each(|landed| self.conclude(landed));
    }

    pub(super) fn wake_when_due(&self, waker: &Waker) -> Option<Duration> {
        self.sleeper.register(waker);
        let state = &mut *self.state.lock();
        self.collect(state);
        state.scope.due_in()?;
        let for_driver = self.runtime.driver.before_sleep(state.last_tick);
        self.collect(state);
        state.scope.due_in().into_iter().chain(for_driver).min()
    }

    pub(super) fn sanitized(&self, value: Value) -> Value {
        self.runtime.intake.sanitized(value, &self.state.lock().scope)
    }

    pub(super) fn set_names(&self, source: Names, names: Vec<String>) {
        let state = &mut *self.state.lock();
        state.names[source as usize] = names;
        state.scope.set_players(state.names.concat().into());
    }

    pub(super) fn cancel(&self, number: u64, cause: &str) {
        let landed = self.state.lock().scope.cancel(number, cause);
        landed.into_iter().for_each(|landed| self.conclude(landed));
    }

    /// Lands one ask if it can be, for a waiting call.
    pub(super) fn try_land(&self, number: u64) -> Wait {
        let driver = &self.runtime.driver;
        let mut state = self.state.lock();
        loop {
            self.collect(&mut state);
            let now = driver.now();
            let Some(ends) = state.scope.waiting_ends(number) else { return Wait::Over };
            if let Some(landed) = state.scope.land_awaited(number, now) {
                drop(state);
                self.conclude(landed);
                return Wait::Over;
            }
            if !driver.skip_ahead(&mut state.last_tick, ends) {
                drop(state);
                driver.inbox.wake();
                return Wait::AtMost(ends.saturating_sub(now));
            }
        }
    }

    pub(super) fn collect(&self, state: &mut State) {
        self.mailbox.1.try_iter().for_each(|outcome| state.scope.deliver(outcome));
    }

    /// Runs the game's own code, so no lock may be held.
    fn conclude(&self, (promise, landing): (Box<dyn Land>, Landing)) {
        promise.land(landing, self);
    }
}
