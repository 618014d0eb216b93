//! Has a model answer requests that were logged, so that it can teach an understudy without playing.
//!
//! Give a [`TeachingPlan`] the rows, look at its [`estimate`](TeachingPlan::estimate), then take
//! [`Teaching::step`]s. The answers go to a file, as lines of history that `train` reads.

mod answers;

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use playcall_core::decision::Row;
use playcall_core::dispatch::Intake;
use serde::Serialize;

use crate::check::Checker;
use crate::{
    BadRequest, By, Config, Decided, Decision, Engine, Error, Record, Rules, ScopeSettings, Usd,
    Use, Value, Why, json,
};
use answers::{Answers, Key};

const DEADLINE: Duration = Duration::from_secs(120);
const SHORTEST_PAUSE: Duration = Duration::from_millis(500);
/// If a refusal does not say how long to wait, the pauses double up to this.
const LONGEST_GUESS: Duration = Duration::from_secs(60);
/// A provider that holds one request back for longer than this is not coming back soon.
const LONGEST_WAIT: Duration = Duration::from_secs(900);
const MOST_FAILURES_RUNNING: u32 = 5;

/// The requests that are to be answered.
pub struct TeachingPlan {
    config: Config,
    checker: Checker,
    provider: String,
    intake: Intake,
    answers: Answers,
    seen: HashSet<Key>,
    /// Each distinct state with its questions, and its place in `planned_calls`.
    places: HashMap<u128, usize>,
    planned_calls: Vec<PlannedCall>,
    answered_before: u64,
    without_a_request: u64,
}

/// One state with its questions. No model is sent facts, so rows that differ only in those share
/// one call.
struct PlannedCall {
    request: u128,
    /// As JSON text, which is far smaller than a parsed row.
    rows: Vec<(Key, String)>,
    cost: Usd,
}

/// What teaching would take.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The provider's name.
    pub provider: String,
    /// The calls that it would make.
    pub calls: usize,
    /// Roughly their cost, in dollars.
    pub usd: f64,
    /// The distinct requests that the file has answers to already.
    pub answered_before: u64,
    /// The calls that it would leave for another run.
    pub left: usize,
    /// The lines of history that did not keep their requests.
    pub without_a_request: u64,
}

/// A plan that is being worked through.
pub struct Teaching {
    engine: Engine,
    records: Receiver<Record>,
    intake: Intake,
    answers: Answers,
    planned_calls: VecDeque<PlannedCall>,
    calls_left: usize,
    failures_running: u32,
    progress: Progress,
}

/// How far teaching has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// The calls that were answered.
    pub answered: u64,
    /// Those that were not. A later run asks them again.
    pub failed: u64,
    /// The rows that were written.
    pub rows: u64,
    /// How many of those `train` will pass over, since the model's terms may bar learning from it.
    pub not_permitted: u64,
    /// Whether any were made up by a mock, which never teaches.
    pub is_mock: bool,
    /// What it has cost, in dollars.
    pub usd: f64,
    /// Why it stopped before the end, if it did.
    pub stopped: Option<String>,
}

impl TeachingPlan {
    /// The config's provider is to answer, with no fallback, into the file at `out`. What that file
    /// has already is not asked again. It is locked until teaching ends.
    pub fn new(config: Config, out: &Path) -> Result<Self, Error> {
        let config = config.without_fallbacks().without_history();
        let checker = Checker::new(config.clone())?;
        if checker.model().is_none() {
            let name = config.provider_for(Use::Decide);
            return Err(Error::Config(format!(
                "{name:?} is not a model, so it cannot teach; name one as the provider"
            )));
        }
        let intake = Intake::new(config.keys.sanitize.clone());
        Ok(Self {
            provider: config.provider_for(Use::Decide).to_owned(),
            answers: Answers::open(out, &intake)?,
            config,
            checker,
            intake,
            seen: HashSet::new(),
            places: HashMap::new(),
            planned_calls: Vec::new(),
            answered_before: 0,
            without_a_request: 0,
        })
    }

    /// Takes a line of history, or a request `{state, questions, facts?}`.
    pub fn add(&mut self, row: &Value) -> Result<(), BadRequest> {
        let key = match Key::of(Row(row), &self.intake) {
            Ok(Some(key)) => key,
            Err(problem) if !Row(row).is_history() => return Err(problem),
            Ok(None) | Err(_) => {
                self.without_a_request +=
                    u64::from(row["request"].is_null() && Row(row).is_history());
                return Ok(());
            }
        };
        if !self.seen.insert(key) {
            return Ok(());
        }
        if self.answers.has(key) {
            self.answered_before += 1;
            return Ok(());
        }
        let place = *self.places.entry(key.request).or_insert_with(|| {
            let estimate = self.checker.decision(&Row(row).decision(), 1.0).estimate;
            let cost = estimate.and_then(|estimate| Usd::from_dollars(estimate.usd_per_hour));
            self.planned_calls.push(PlannedCall {
                request: key.request,
                rows: Vec::new(),
                cost: cost.unwrap_or_default(),
            });
            self.planned_calls.len() - 1
        });
        self.planned_calls[place].rows.push((key, row.to_string()));
        Ok(())
    }

    /// Whether it has been given no request, not even one that is answered already.
    pub fn is_empty(&self) -> bool {
        self.seen.is_empty()
    }

    /// For at most so many calls.
    pub fn estimate(&self, most_calls: usize) -> Estimate {
        let unanswered = || {
            self.planned_calls.iter().filter(|planned| self.answers.to(planned.request).is_none())
        };
        let calls = unanswered().count().min(most_calls);
        Estimate {
            provider: self.provider.clone(),
            calls,
            usd: unanswered().take(calls).fold(0.0, |sum, planned| sum + planned.cost.dollars()),
            answered_before: self.answered_before,
            left: unanswered().count() - calls,
            without_a_request: self.without_a_request,
        }
    }

    /// Starts the engine. Nothing is asked until the first step.
    pub fn begin(self, most_calls: usize) -> Result<Teaching, Error> {
        let (watcher, records) = mpsc::channel();
        let builder = Engine::builder(self.config)
            .lazily()
            .watch(move |record| _ = watcher.send(record.clone()));
        Ok(Teaching {
            engine: builder.build()?.scope(ScopeSettings::new(answers::SCOPE).unpaced()),
            records,
            intake: self.intake,
            answers: self.answers,
            planned_calls: self.planned_calls.into(),
            calls_left: most_calls,
            failures_running: 0,
            progress: Progress::default(),
        })
    }
}

impl Teaching {
    /// Has one more request answered and saved, waiting as long as the rate limit demands. Returns
    /// false once there are no more, or a guard or the provider has stopped it.
    pub fn step(&mut self) -> Result<bool, Error> {
        let Some(planned) =
            self.planned_calls.pop_front().filter(|_| self.progress.stopped.is_none())
        else {
            return Ok(false);
        };
        let rows = Vec::from_iter(
            planned
                .rows
                .iter()
                .filter_map(|(key, text)| Some((*key, serde_json::from_str(text).ok()?))),
        );
        let answered = match (self.answers.to(planned.request), rows.first()) {
            (Some(earlier), _) => serde_json::from_str(earlier).ok(),
            (None, Some((_, row))) if self.calls_left > 0 => self.call(Row(row)),
            (None, _) => None,
        };
        let Some(mut answered) = answered else { return Ok(true) };
        for (key, row) in &rows {
            self.answers.append(*key, &answered, Row(row), &self.intake)?;
            self.progress.rows += 1;
            self.progress.not_permitted += u64::from(!answered.may_learn);
            self.progress.is_mock |= answered.mock;
            answered.cost = Usd::ZERO;
        }
        Ok(true)
    }

    /// How far it has come.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    fn call(&mut self, row: Row) -> Option<Record> {
        self.calls_left -= 1;
        self.engine.ready();
        let (decided, record) = self.ask_patiently(row);
        if decided.by != By::Floor {
            (self.progress.answered, self.failures_running) = (self.progress.answered + 1, 0);
            return record;
        }
        let is_rate_limited = is_rate_limited(&decided);
        let cause = decided.message.unwrap_or_else(|| json!(decided.why).to_string());
        // A request that this model cannot take says nothing of the next.
        self.failures_running += u32::from(decided.why != Some(Why::Bad));
        let is_final =
            is_rate_limited || matches!(decided.why, Some(Why::Budget | Why::NoAi | Why::Off));
        if is_final || self.failures_running >= MOST_FAILURES_RUNNING {
            self.progress.stopped = Some(cause);
        } else {
            tracing::warn!("a request was not answered: {cause}");
        }
        self.progress.failed += 1;
        None
    }

    fn ask_patiently(&mut self, row: Row) -> (Decided, Option<Record>) {
        let decision = row.decision().with(Rules::new().deadline(DEADLINE).shuffle(false));
        let mut waited = Duration::ZERO;
        loop {
            self.engine.wait_for_rate_guard();
            let decided = self.engine.decide(decision.clone());
            self.engine.flush();
            let records = Vec::from_iter(self.records.try_iter());
            self.progress.usd += records.iter().map(|record| record.cost.dollars()).sum::<f64>();
            let pause = decided
                .retry_ms
                .map_or(waited.min(LONGEST_GUESS), Duration::from_millis)
                .max(SHORTEST_PAUSE);
            if !is_rate_limited(&decided) || waited + pause > LONGEST_WAIT {
                return (decided, records.into_iter().max_by_key(|record| record.n));
            }
            if waited.is_zero() {
                tracing::info!("waiting for the rate limit");
            }
            waited += pause;
            self.engine.real_time().block_while(pause, pause, || true);
        }
    }
}

/// By our own guard, or by the vendor. A vendor's limit is an `error` like any other, and only its
/// message tells it from one that waiting would not mend.
fn is_rate_limited(decided: &Decided) -> bool {
    let is_the_vendors =
        decided.message.as_ref().is_some_and(|message| message.contains("status 429"));
    matches!(decided.why, Some(Why::Pace | Why::Busy)) || is_the_vendors
}

impl fmt::Debug for TeachingPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TeachingPlan").field("provider", &self.provider).finish_non_exhaustive()
    }
}

impl fmt::Debug for Teaching {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Teaching").field("progress", &self.progress).finish_non_exhaustive()
    }
}
