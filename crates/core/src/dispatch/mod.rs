//! The worker's side: the one path from an ask to a model, and from there to a record.
//!
//! This file follows asks. They ride on `jobs`, which make `attempts`, which have `results`.

mod ask;
mod attempts;
mod breaker;
mod intake;
mod jobs;
mod queue;
mod results;
mod reuse;
mod routes;
mod urgency;

pub use attempts::CallId;
pub use intake::Intake;
pub use routes::{Chain, ProviderId, Routes};

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use crate::answer::{How, Refusal, Why};
use crate::guard::{Bill, Cost, Receipt, Settlement};
use crate::message::{AskId, Ending, Outcome, Submission, Verdict};
use crate::provider::Order;
use crate::record::Record;
use crate::sanitize::Removals;
use ask::{Ask, Progress, Service};
use breaker::Breaker;
use jobs::{Job, JobId, Rider};
use queue::Queue;
use reuse::{Key, Memo, Reuse};
use urgency::Urgency;

/// The time, on two clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Time {
    /// Since the driver started. It never goes back.
    pub running: Duration,
    /// Since 1970 UTC. It may jump either way.
    pub utc: Duration,
}

/// Something for the driver to do.
#[derive(Debug)]
pub enum Effect<A> {
    /// Hand this outcome to the scope at this address.
    Deliver(A, Box<Outcome>),
    /// Put a paid call to the treasurer, and report the answer to [`Dispatcher::admitted`].
    Admit(CallId, Bill),
    /// Tell the treasurer what an admitted call came to.
    Settle(Receipt, Settlement),
    /// Start a call, and report its result to [`Dispatcher::call_ended`].
    Start(ProviderId, CallId, Order),
    /// Append to history.
    Record(Box<Record>),
}

/// How a dispatcher is set up.
pub struct Settings {
    /// The providers.
    pub routes: Routes,
    /// What checks and sanitizes.
    pub intake: Intake,
    /// How many asks may wait for one provider.
    pub queue_limit: usize,
    /// The run's name in history.
    pub run: String,
}

/// The worker's state machine. `A` is the address that an ask's outcome goes to.
///
/// Call [`set_time`](Self::set_time), feed in what has happened, then drain
/// [`next_effect`](Self::next_effect). Do so again by [`next_wake`](Self::next_wake) at the latest.
pub struct Dispatcher<A> {
    settings: Settings,
    time: Time,
    asks: HashMap<AskId, Ask<A>>,
    jobs: BTreeMap<JobId, Job>,
    jobs_made: u64,
    joinable: HashMap<Key, JobId>,
    lanes: Vec<Lane>,
    reuse: Reuse,
    urgency: Urgency,
    effects: VecDeque<Effect<A>>,
}

/// What the dispatcher keeps for each provider.
struct Lane {
    queue: Queue,
    breaker: Breaker,
    /// Reservations are raised to this percent of the bound once a call has cost more than it.
    bound_percent: u64,
    /// The bound for a provider that was taken to be free, once a reply has stated a cost.
    stated_cost: Option<Cost>,
}

impl<A: Clone> Dispatcher<A> {
    /// A dispatcher with nothing to do.
    pub fn new(settings: Settings) -> Self {
        let lane = |_| Lane {
            queue: Queue::new(settings.queue_limit),
            breaker: Breaker::default(),
            bound_percent: 100,
            stated_cost: None,
        };
        Self {
            lanes: settings.routes.all().map(lane).collect(),
            settings,
            time: Time::default(),
            asks: HashMap::new(),
            jobs: BTreeMap::new(),
            jobs_made: 0,
            joinable: HashMap::new(),
            reuse: Reuse::new(),
            urgency: Urgency::new(),
            effects: VecDeque::new(),
        }
    }

    /// Moves the clock, and acts on what has come due.
    pub fn set_time(&mut self, time: Time) {
        self.time = time;
        self.fire_timers();
    }

    /// Takes a new ask.
    pub fn submit(&mut self, submission: Submission, reply_to: A) {
        let Submission { origin, used_for, request, rules, players, time } = submission;
        let (id, keeps_request) = (origin.id(), !request.extras.unrecorded);
        let (identities, refusal) =
            (request.extras.identities.clone(), request.extras.refusal.clone());
        let (request, removals) = match self.settings.intake.prepare(&request, &players) {
            Ok((request, removals)) => (Ok(Arc::new(request)), removals),
            Err(problem) => (Err(problem), Removals::default()),
        };
        self.settings.intake.warn_of(&removals);
        let ask = Ask {
            keeps_request,
            origin: origin.clone(),
            reply_to,
            request: request.clone().ok(),
            removals,
            progress: Progress::Served(Service::default()),
            ending: None,
        };
        self.asks.insert(id, ask);

        let Some(time) = time else { return };
        let request = match (request, refusal) {
            (Err(problem), _) => {
                return self.refuse(id, Refusal::new(Why::Bad, problem.to_string()));
            }
            (_, Some(refusal)) => return self.refuse(id, refusal),
            (Ok(request), _) if request.questions.iter().len() > 0 => request,
            (Ok(_), _) => return self.serve(id, Verdict::NoQuestion, Service::default()),
        };
        let key = Key::of(&origin.scope, used_for, &request);
        let frames = rules.reuse_frames.unwrap_or(0);
        let memo = (frames > 0).then(|| Memo::new(key, &origin, identities));
        if let Some(answered) =
            memo.as_ref().and_then(|memo| self.reuse.recall(memo, frames, &request.questions))
        {
            let opinion = answered.opinion.clone();
            let service = Service { answered: Some(answered), ..Service::default() };
            return self.serve(
                id,
                Verdict::Believed { how: How::Reused, opinion, note: None },
                service,
            );
        }
        self.board(Rider { origin, used_for, rules, time, memo }, key, request);
    }

    /// Takes word that a ticket has ended.
    pub fn ticket_ended(&mut self, ending: Ending) {
        let id = ending.ask;
        let Some(ask) = self.asks.get_mut(&id) else { return };
        ask.ending = Some(ending);
        if let Progress::Riding(job) = ask.progress {
            self.alight(id, job);
        }
        self.record_if_complete(id);
    }

    /// The next thing to do.
    pub fn next_effect(&mut self) -> Option<Effect<A>> {
        if self.effects.is_empty() {
            self.run_queues();
        }
        self.effects.pop_front()
    }

    fn refuse(&mut self, id: AskId, refusal: Refusal) {
        self.serve(id, Verdict::Refused(refusal), Service::default());
    }

    fn serve(&mut self, id: AskId, verdict: Verdict, service: Service) {
        let Some(ask) = self.asks.get_mut(&id) else { return };
        let outcome = Outcome {
            number: id.number,
            verdict,
            removals: ask.removals.clone(),
            took: self.time.running.saturating_sub(ask.origin.at),
            call: service.report(),
        };
        ask.progress = Progress::Served(service);
        self.effects.push_back(Effect::Deliver(ask.reply_to.clone(), Box::new(outcome)));
        self.record_if_complete(id);
    }

    /// A record waits for the call as well as the ticket, so that a late reply's cost is in it.
    fn record_if_complete(&mut self, id: AskId) {
        if self.asks.get(&id).is_some_and(Ask::is_complete) {
            let ask = self.asks.remove(&id);
            let record = ask.and_then(|ask| ask.into_record(&self.settings.run, self.time));
            self.effects.extend(record.map(|record| Effect::Record(Box::new(record))));
        }
    }
}
