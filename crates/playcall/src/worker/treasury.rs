//! Runs the treasurer, one job at a time. It is apart from the worker, since a ledger may block or
//! answer later.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;
use playcall_core::dispatch::LedgerRequest;
use playcall_core::guard::{AsyncLedger, Guards, LedgerError, Treasurer};
use playcall_core::time::Time;

use super::contained::ContainedLedger;
use super::inbox::{Flush, Inbox, Message, OwnersRequest};

/// While the ledger is down. So its return is noticed even if nobody is asking.
const PROBE_EVERY: Duration = Duration::from_secs(2);

pub(crate) enum TreasuryJob {
    Call(LedgerRequest),
    Owner(OwnersRequest),
    Flush(#[expect(dead_code, reason = "only its drop matters")] Flush),
    Close,
}

/// Why the ledger cannot be used, while it cannot.
pub(crate) type LedgerHealth = Arc<Mutex<Option<LedgerError>>>;

/// What a treasury that can do no more for now is waiting for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TreasuryState {
    /// Its next job, or else this time, at which to probe the ledger.
    Idle {
        probes_at: Option<Duration>,
    },
    /// The ledger's answer. It must be run now and then even so, to give up on that in time.
    AwaitingLedger,
    Closed,
}

/// A job takes the treasurer with it, and gives it back when it finishes.
type RunningJob = Pin<Box<dyn Future<Output = Option<Box<Treasurer>>> + Send>>;

pub(crate) struct Treasury {
    treasurer: Option<Box<Treasurer>>,
    running: Option<RunningJob>,
    jobs: Receiver<TreasuryJob>,
    worker: Inbox,
    health: LedgerHealth,
    now: Arc<Mutex<Duration>>,
    last_job_ended: Duration,
}

impl Treasury {
    pub(super) fn new(
        guards: Guards,
        ledger: Box<dyn AsyncLedger>,
        worker: Inbox,
    ) -> (Self, Sender<TreasuryJob>) {
        let ((sender, jobs), now) = (crossbeam_channel::unbounded(), Arc::default());
        let ledger = Box::new(ContainedLedger { ledger, now: Arc::clone(&now) });
        let treasury = Self {
            treasurer: Some(Box::new(Treasurer::new(guards, ledger))),
            running: None,
            jobs,
            worker,
            health: LedgerHealth::default(),
            now,
            last_job_ended: Duration::ZERO,
        };
        (treasury, sender)
    }

    pub(super) fn health(&self) -> LedgerHealth {
        self.health.clone()
    }

    /// For a host that sleeps until there is a job, and then hands it to [`begin`](Self::begin).
    pub(crate) fn jobs(&self) -> &Receiver<TreasuryJob> {
        &self.jobs
    }

    /// Does all that can be done now. `waker` is woken when a ledger that answers later has.
    pub(crate) fn run(&mut self, clock: &dyn Fn() -> Time, waker: &Waker) -> TreasuryState {
        loop {
            if let Some(running) = &mut self.running {
                *self.now.lock() = clock().running;
                let Poll::Ready(treasurer) = running.as_mut().poll(&mut Context::from_waker(waker))
                else {
                    return TreasuryState::AwaitingLedger;
                };
                (self.running, self.treasurer) = (None, treasurer);
                self.last_job_ended = clock().running;
            }
            let Some(treasurer) = &self.treasurer else { return TreasuryState::Closed };
            let probes_at = treasurer.outage().map(|_| self.last_job_ended + PROBE_EVERY);
            match self.jobs.try_recv() {
                Ok(job) => self.begin(job, clock()),
                Err(_) if probes_at.is_some_and(|at| at <= clock().running) => {
                    self.begin(TreasuryJob::Owner(OwnersRequest::Probe), clock());
                }
                Err(_) => return TreasuryState::Idle { probes_at },
            }
        }
    }

    /// Begins a job in an idle treasury. The next [`run`](Self::run) carries it out.
    pub(crate) fn begin(&mut self, job: TreasuryJob, time: Time) {
        let Some(mut treasurer) = self.treasurer.take() else { return };
        let (worker, health) = (self.worker.clone(), self.health.clone());
        self.running = Some(Box::pin(async move {
            let mut reply = None;
            match job {
                TreasuryJob::Call(request) => {
                    reply = for_a_call(&mut treasurer, request, time).await
                }
                TreasuryJob::Owner(request) => for_the_owner(&mut treasurer, request, time).await,
                TreasuryJob::Flush(_) => {}
                TreasuryJob::Close => {
                    treasurer.close(time.utc).await;
                    return None;
                }
            }
            // First, so that whoever hears of a refusal finds the ledger's health to match.
            *health.lock() = treasurer.outage().cloned();
            if let Some(reply) = reply {
                worker.reply(reply);
            }
            Some(treasurer)
        }));
    }
}

async fn for_a_call(
    treasurer: &mut Treasurer,
    request: LedgerRequest,
    time: Time,
) -> Option<Message> {
    match request {
        LedgerRequest::Admit { call, bill, wait_until } => {
            let wait = wait_until.saturating_sub(time.running);
            return Some(Message::Admitted(call, treasurer.admit(bill, time, wait).await));
        }
        LedgerRequest::Settle(receipt, how) => treasurer.settle(receipt, how, time.utc).await,
        LedgerRequest::Charge(spent) => treasurer.charge(spent, time.utc).await,
    }
    None
}

async fn for_the_owner(treasurer: &mut Treasurer, request: OwnersRequest, Time { utc, .. }: Time) {
    match request {
        OwnersRequest::Spending(answer) => _ = answer.send(treasurer.report(utc).await),
        OwnersRequest::SetLimit { guard, limit, answer } => {
            _ = answer.send(Ok(treasurer.guards.set(&guard, limit)));
        }
        OwnersRequest::Stop(stopped, answer) => _ = answer.send(treasurer.stop(stopped, utc).await),
        OwnersRequest::IsStopped(answer) => _ = answer.send(treasurer.is_stopped(utc).await),
        OwnersRequest::Probe => treasurer.probe(utc).await,
    }
}
