//! Runs the treasurer, apart from the worker since a ledger can block.

use crossbeam_channel::{Receiver, Sender};
use playcall_core::dispatch::{CallId, Time};
use playcall_core::guard::{Bill, Receipt, Settlement, Treasurer};

use super::inbox::Inbox;
use super::worker::Message;

type Task = Box<dyn FnOnce(&mut Treasurer, Time) + Send>;

pub(crate) enum Errand {
    Run(Task),
    Admit(CallId, Bill),
    Settle(Receipt, Settlement),
    /// Dropped once everything before it is in the ledger.
    Flush(#[expect(dead_code, reason = "only its drop matters")] Sender<()>),
}

pub(super) struct Treasury {
    pub(super) treasurer: Treasurer,
    pub(super) errands: Receiver<Errand>,
    pub(super) worker: Inbox,
}

impl Treasury {
    pub(super) fn run(&mut self, errand: Errand, time: Time) {
        match errand {
            Errand::Run(task) => task(&mut self.treasurer, time),
            Errand::Admit(call, bill) => {
                let admission = self.treasurer.admit(&bill, time.running, time.utc);
                self.worker.send(Message::Admitted(call, admission));
            }
            Errand::Settle(receipt, settlement) => self.treasurer.settle(receipt, settlement),
            Errand::Flush(_) => {}
        }
    }
}
