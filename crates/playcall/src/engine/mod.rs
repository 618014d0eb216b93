//! What a game holds: the engine, its tickets and its agents.

mod agent;
mod builder;
mod hosting;
pub(crate) mod loading;
mod replay;
mod scope;
mod spending;
mod ticket;

pub use agent::Agent;
pub use builder::Builder;
pub use scope::ScopeSettings;
pub use ticket::{Ticket, Waiting};

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use playcall_core::answer::Decided;
use playcall_core::decision::{Decision, Rules, Use};
use playcall_core::dispatch::{Intake, Routes};
use playcall_core::provider::{Provider, Status};
use playcall_core::record::Record;
use playcall_core::request::BadRequest;
use playcall_core::scope::Totals;

use crate::driver::{ByteBudget, Driver, Recorder};
use crate::{Config, Error};
use loading::{wait_for_model, wait_while};
use scope::{Asker, Names, SharedScope};

/// The worker says at once that there is no model; this only bounds the wait for it to say so.
const DEADLINE_WITH_NO_MODEL: Duration = Duration::from_millis(2500);

/// A handle on one scope of a running engine. Clones share it, and any thread may use them.
///
/// Each frame, call [`tick`](Self::tick), then [`ask`](Self::ask) and poll. None of these blocks.
/// When the last handle and ticket are dropped, history is written out and the threads stop.
#[derive(Clone)]
pub struct Engine {
    scope: Arc<SharedScope>,
}

/// What the scopes of one engine share.
struct Runtime {
    driver: Driver,
    recorder: Arc<Recorder>,
    backlog: ByteBudget,
    routes: Routes,
    intake: Intake,
    rules: Rules,
    /// The provider's deadline, by use.
    deadlines: Vec<Duration>,
    scopes_made: AtomicU64,
    tape: Option<replay::Tape>,
    config: Config,
}

impl Engine {
    /// Starts an engine from `playcall.toml`, or with the defaults if there is none.
    pub fn start() -> Result<Self, Error> {
        Self::new(Config::load()?)
    }

    /// Starts an engine. A model that must load does so in the background, while the floor answers.
    pub fn new(config: Config) -> Result<Self, Error> {
        Self::builder(config).build()
    }

    /// For an engine with a provider of your own, or with no threads.
    pub fn builder(config: Config) -> Builder {
        Builder::new(config)
    }

    /// An engine for tests: `model` answers, on tick time, with no threads, files or environment.
    pub fn simulated(model: impl Provider) -> Result<Self, Error> {
        Self::builder(Config::shipped()).provider("simulated", model).without_threads().build()
    }

    fn in_new_scope(runtime: Arc<Runtime>, settings: ScopeSettings) -> Self {
        Self { scope: Arc::new(SharedScope::new(runtime, settings)) }
    }

    /// A handle on a new scope, such as a match or a room. It shares this engine's models and
    /// history, and has its own frames, draws, pace, reuse and totals.
    pub fn scope(&self, settings: impl Into<ScopeSettings>) -> Self {
        Self::in_new_scope(self.scope.runtime.clone(), settings.into())
    }

    /// A line for one character, under the name that history is to show.
    pub fn agent<A: Clone>(&self, name: impl ToString) -> Agent<A> {
        Agent::new(self.clone(), name.to_string().into())
    }

    /// Asks, and returns at once.
    pub fn ask<D: Decision>(&self, decision: D) -> Ticket<D::Answer> {
        Ticket::open(&self.scope, decision, Asker::default())
    }

    /// Moves to `frame`. Answers land and deadlines fire here, in the order asked.
    ///
    /// `now` is the game's time from any start. Only its steps forward count.
    pub fn tick(&self, frame: u64, now: Duration) {
        self.scope.tick(frame, now);
    }

    /// Asks and blocks for the answer, for turn-based and headless games. Part of the deadline may
    /// go on waiting for the model to load.
    pub fn decide<D: Decision>(&self, decision: D) -> Decided<D::Answer> {
        let is_starting = || self.status_for(D::USE).is_starting();
        let (rules, waited) = wait_for_model(self.deadline_of(&decision), is_starting);
        let mut decided = self.ask(decision.with(rules)).wait();
        decided.ms += waited.as_millis() as u64;
        decided
    }

    pub(crate) fn deadline_of<D: Decision>(&self, decision: &D) -> Duration {
        let runtime = &self.scope.runtime;
        decision
            .rules()
            .or(runtime.rules)
            .time_allowed()
            .unwrap_or(runtime.deadlines[D::USE as usize])
    }

    /// How the model for a game's own decisions stands, for a loading screen.
    pub fn status(&self) -> Status {
        self.status_for(Use::Decide)
    }

    /// How the model for a use stands. The first call starts it loading.
    pub fn status_for(&self, used_for: Use) -> Status {
        let statuses = self.statuses(used_for);
        let usable = statuses.iter().find(|status| !matches!(status, Status::Unavailable(_)));
        let none = || Status::Unavailable("the provider is \"none\"".to_owned());
        usable.or(statuses.first()).cloned().unwrap_or_else(none)
    }

    fn statuses(&self, used_for: Use) -> Vec<Status> {
        let (routes, scope) =
            (&self.scope.runtime.routes, self.scope.state.lock().scope.info().clone());
        let providers = routes.chain(used_for, &scope).iter().map(|id| routes.provider(*id));
        providers.inspect(|provider| provider.open()).map(Provider::status).collect()
    }

    /// Blocks until the model for a game's own decisions has loaded, or has failed to.
    pub fn ready(&self) -> Status {
        self.ready_for(Use::Decide)
    }

    /// Blocks until the model for a use and its fallbacks have loaded, or have failed to.
    pub fn ready_for(&self, used_for: Use) -> Status {
        wait_while(|| self.is_starting(used_for), Duration::MAX);
        self.status_for(used_for)
    }

    pub(crate) fn is_starting(&self, used_for: Use) -> bool {
        self.statuses(used_for).iter().any(Status::is_starting)
    }

    /// Finds what would make this engine answer `bad`, the limits of a loaded model included. It
    /// does the worker's parsing on this thread, so it is for tools and tests.
    pub fn check<D: Decision>(&self, decision: &D) -> Result<(), BadRequest> {
        let runtime = &self.scope.runtime;
        let (request, _) = runtime.intake.prepare(&decision.request(), &[])?;
        let ready = runtime.routes.serving(D::USE).filter(|model| model.status() == Status::Ready);
        let asks_model = request.questions().iter().len() > 0;
        let verdicts = ready.filter(|_| asks_model).map(|model| model.assess(&request).map(drop));
        // It is enough that a fallback can take it.
        verdicts
            .reduce(|first, next| first.or_else(|problem| next.or(Err(problem))))
            .unwrap_or(Ok(()))
    }

    /// Sets the players' names, which the sanitizer scrubs from this scope's later asks.
    pub fn set_player_names(&self, names: impl IntoIterator<Item = impl Into<String>>) {
        self.scope.set_names(Names::Given, names.into_iter().map(Into::into).collect());
    }

    pub(crate) fn set_seated_names(&self, names: Vec<String>) {
        self.scope.set_names(Names::Seated, names);
    }

    /// This scope's clock: how far its ticks have moved, or real time until the first.
    pub fn now(&self) -> Duration {
        let driver_now = self.scope.runtime.driver.now();
        let state = &mut *self.scope.state.lock();
        let now = state.scope.now(driver_now);
        self.scope.tape_drafts(state);
        now
    }

    /// This scope's running totals.
    pub fn totals(&self) -> Totals {
        let mut state = self.scope.state.lock();
        self.scope.collect(&mut state);
        state.scope.totals()
    }

    /// The last 200 records of all scopes and of earlier runs, oldest first. A decision appears
    /// shortly after both its ticket and its call have ended.
    pub fn history(&self) -> Vec<Record> {
        self.scope.runtime.driver.catch_up();
        self.scope.runtime.recorder.recent()
    }

    /// How many decisions history has missed, because the disk or the worker could not keep up.
    pub fn unrecorded(&self) -> u64 {
        self.scope.runtime.recorder.lost()
    }

    /// Blocks until history and the ledger hold every decision whose ticket and call have ended.
    pub fn flush(&self) {
        self.scope.runtime.driver.flush();
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("totals", &self.totals()).finish_non_exhaustive()
    }
}
