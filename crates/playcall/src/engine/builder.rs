use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use std::time::SystemTime;

use playcall_core::decision::Use;
use playcall_core::dispatch::{Intake, Routes, Settings};
use playcall_core::guard::Treasurer;
use playcall_core::provider::Provider;
use playcall_store::HistoryFile;
use playcall_store::ledger::MemoryLedger;

use super::replay::TapeFile;
use super::{Engine, Runtime};
use crate::driver::{ByteBudget, Driver, Mode, Recorder, Watcher, utc_now};
use crate::{Config, Error, Record};

/// Sets up an engine with the parts that a config cannot name.
#[must_use]
pub struct Builder {
    config: Config,
    provider: Option<(String, Arc<dyn Provider>)>,
    mode: Mode,
    lazy: bool,
    switchable: bool,
    watchers: Vec<Watcher>,
    tape: Option<TapeFile>,
}

impl Builder {
    pub(super) fn new(config: Config) -> Self {
        Self {
            config,
            provider: None,
            mode: Mode::Background,
            lazy: false,
            switchable: false,
            watchers: Vec::new(),
            tape: None,
        }
    }

    /// Has this provider answer in place of the configured ones. `name` is for history.
    pub fn provider(self, name: impl Into<String>, provider: impl Provider) -> Self {
        Self { provider: Some((name.into(), Arc::new(provider))), ..self }
    }

    /// Starts no threads. The worker's job, writing history included, is then done inside `tick`
    /// and on its clock, and a waiting call skips that clock ahead rather than sleeping. It suits
    /// providers that have no threads either.
    pub fn without_threads(self) -> Self {
        self.without_threads_from(SystemTime::now())
    }

    /// The same, with the simulated clock starting at this date, for tests of the guards' day.
    pub fn without_threads_from(self, date: SystemTime) -> Self {
        let utc_at_start = date.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Self { mode: Mode::Inline { utc_at_start }, ..self }
    }

    /// Opens no provider until it is used. Otherwise the one for `decide` starts loading at once.
    pub fn lazily(self) -> Self {
        Self { lazy: true, ..self }
    }

    /// Readies every configured provider, so that scopes can [switch](Engine::set_provider) to one.
    /// None is opened until it is used.
    pub fn switchable(self) -> Self {
        Self { switchable: true, ..self }
    }

    /// Shows each record to `watcher` as it is made. That is on the worker, so it must not block.
    pub fn watch(mut self, watcher: impl Fn(&Record) + Send + Sync + 'static) -> Self {
        self.watchers.push(Box::new(watcher));
        self
    }

    /// Records the run in a file, from which [`replay`](Self::replay) can play it again.
    pub fn record(self, path: impl Into<PathBuf>) -> Self {
        Self { tape: Some(TapeFile::Record(path.into())), ..self }
    }

    /// Plays a recording. No provider is opened: each answer lands on the frame that it did, and
    /// the seed and the clock are the recording's. [`Engine::replay`] says how it is going.
    pub fn replay(self, path: impl Into<PathBuf>) -> Self {
        Self { tape: Some(TapeFile::Replay(path.into())), ..self }
    }

    /// The config that it was given.
    #[doc(hidden)]
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Starts the engine. A model that must load does so in the background.
    pub fn build(self) -> Result<Engine, Error> {
        let Self { config, provider, mode, lazy, switchable, watchers, tape } = self;
        let is_replay = matches!(tape, Some(TapeFile::Replay(_)));
        let routes = match provider {
            _ if is_replay => no_models(),
            Some((name, provider)) => only(&name, provider),
            None => config.routes(switchable).map_err(Error::Config)?,
        };
        let recorder =
            Arc::new(Recorder::open(config.history_path().map(HistoryFile::new), watchers));
        let intake = || Intake::new(config.keys.sanitize.clone());
        let settings = Settings {
            routes: routes.clone(),
            intake: intake(),
            queue_limit: config.keys.asks.queue,
            run: run_name(),
        };
        let deadline_of = |used_for: &Use| {
            let called = routes.serving(*used_for).filter(|provider| provider.at_once().is_none());
            let each = called.map(|provider| provider.profile().default_deadline());
            each.reduce(|sum, next| sum + next).unwrap_or(super::DEADLINE_WITH_NO_MODEL)
        };
        let is_play_money = config.home_folder().is_none()
            && routes.all().all(|provider| provider.profile().is_mock());
        let ledger = config.ledger()?;
        let treasurer = Treasurer::new(
            config.guards(),
            if is_play_money { Box::<MemoryLedger>::default() } else { ledger },
        );
        let tape = tape.map(|file| file.open(mode == Mode::Background)).transpose()?;
        routes.serving(Use::Decide).filter(|_| !lazy).for_each(Provider::open);
        let runtime = Runtime {
            driver: Driver::start(mode, settings, recorder.clone(), treasurer)?,
            recorder,
            backlog: ByteBudget::default(),
            intake: intake(),
            rules: config.default_rules(),
            deadlines: Use::ALL.iter().map(deadline_of).collect(),
            scopes_made: AtomicU64::new(0),
            routes,
            tape,
            config,
        };

        Ok(Engine::in_new_scope(Arc::new(runtime), "main".into()))
    }
}

fn only(name: &str, provider: Arc<dyn Provider>) -> Routes {
    let mut routes = no_models();
    let id = routes.add(name, provider);
    Use::ALL.iter().for_each(|used_for| routes.serve(*used_for, [id].into()));
    routes.offer(name.to_owned(), [id].into());
    routes
}

fn no_models() -> Routes {
    let mut routes = Routes::default();
    routes.offer("none".to_owned(), [].into());
    routes
}

fn run_name() -> String {
    static ENGINES_MADE: AtomicU64 = AtomicU64::new(0);
    let engine = ENGINES_MADE.fetch_add(1, Ordering::Relaxed);
    format!("{:x}-{:x}-{engine}", utc_now().as_millis(), std::process::id())
}
