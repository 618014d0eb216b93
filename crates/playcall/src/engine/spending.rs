//! The owner's controls over money, on a running engine. Each waits for the ledger.

use std::io;
use std::time::Duration;

use playcall_core::dispatch::Time;
use playcall_core::guard::{LedgerError, Spending, Treasurer};

use super::Engine;
use crate::{Error, Use};

impl Engine {
    /// How each guard stands. It blocks on the ledger.
    pub fn spending(&self) -> Result<Vec<Spending>, Error> {
        self.with_ledger(|treasurer, time| treasurer.report(time.utc))
    }

    /// Blocks until the rate guard has room for a call, for a headless run that would otherwise ask
    /// faster than the guard allows and get the floor. With no paid provider it returns at once.
    pub fn wait_for_rate_guard(&self) {
        while self.is_rate_guard_full() {
            std::thread::sleep(Duration::from_millis(250));
        }
    }

    pub(crate) fn is_rate_guard_full(&self) -> bool {
        let runtime = &self.scope.runtime;
        let is_paid = Use::ALL
            .iter()
            .flat_map(|used_for| runtime.routes.serving(*used_for))
            .any(|provider| provider.profile().paid().is_some());
        let is_full = |rate: &Spending| {
            rate.guard == "asks_per_minute"
                && rate.limit.is_some_and(|limit| (1.0..=rate.spent).contains(&limit))
        };
        is_paid
            && runtime.driver.has_real_clock()
            && self.spending().is_ok_and(|guards| guards.iter().any(is_full))
    }

    /// Changes a limit of this engine, named as in [`Spending::guard`], for the rest of its run.
    /// It blocks on the ledger.
    pub fn set_limit(&self, guard: &str, limit: f64) -> Result<(), Error> {
        let guard = guard.to_owned();
        let set = move |treasurer: &mut Treasurer, _| Ok(treasurer.guards.set(&guard, limit));
        self.with_ledger(set)?.map_err(Error::Config)
    }

    /// Stops all spending, or lets it resume, for every process that shares the ledger. The switch
    /// stays as set across restarts. It blocks on the ledger.
    pub fn stop_spending(&self, stopped: bool) -> Result<(), Error> {
        self.with_ledger(move |treasurer, _| treasurer.stop(stopped))
    }

    /// Whether all spending is stopped. It blocks on the ledger.
    pub fn is_spending_stopped(&self) -> Result<bool, Error> {
        self.with_ledger(|treasurer, _| treasurer.is_stopped())
    }

    fn with_ledger<T: Send + 'static>(
        &self,
        errand: impl FnOnce(&mut Treasurer, Time) -> Result<T, LedgerError> + Send + 'static,
    ) -> Result<T, Error> {
        let stopped = || Err(LedgerError("the engine has stopped".to_owned()));
        let done = self.scope.runtime.driver.with_treasurer(errand).unwrap_or_else(stopped);
        done.map_err(|cause| Error::system("use the ledger")(io::Error::other(cause)))
    }
}
