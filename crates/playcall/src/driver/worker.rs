//! Performs the dispatcher's effects. Both drivers run this; they differ in who tells the time.

use std::sync::Arc;
use std::time::Duration;

use atomic_waker::AtomicWaker;
use crossbeam_channel::Sender;
use playcall_core::answer::Refusal;
use playcall_core::dispatch::{CallId, Dispatcher, Effect, Routes, Settings, Time};
use playcall_core::guard::Receipt;
use playcall_core::message::{Ending, Outcome, Submission};
use playcall_core::provider::{Failure, Reply};

use super::budget::Permit;
use super::inbox::Inbox;
use super::recorder::{Chore, Recorder};
use super::treasury::Errand;

/// Where an ask's outcome goes: its scope's mailbox, with a nudge for whoever waits on it.
#[derive(Clone)]
pub(crate) struct Address {
    pub(crate) mailbox: Sender<Outcome>,
    /// The ticket's, and the scope's.
    pub(crate) waiters: [Arc<AtomicWaker>; 2],
}

pub(crate) enum Message {
    Submit(Submission, Address, Permit),
    TicketEnded(Ending),
    Admitted(CallId, Result<Receipt, Refusal>),
    CallEnded(CallId, Result<Reply, Failure>),
    Errand(Errand),
    /// The sender is dropped once everything before this is on disk.
    Flush(Sender<()>),
    Stop,
}

pub(crate) struct Worker {
    dispatcher: Dispatcher<Address>,
    routes: Routes,
    recorder: Arc<Recorder>,
    inbox: Inbox,
    treasury: Sender<Errand>,
}

impl Worker {
    pub(super) fn new(
        settings: Settings,
        recorder: Arc<Recorder>,
        inbox: Inbox,
        treasury: Sender<Errand>,
    ) -> Self {
        Self {
            routes: settings.routes.clone(),
            dispatcher: Dispatcher::new(settings),
            recorder,
            inbox,
            treasury,
        }
    }

    /// Handles the time and a message, and returns when it next needs the time.
    pub(super) fn step(&mut self, time: Time, message: Option<Message>) -> Option<Duration> {
        self.dispatcher.set_time(time);
        let mut chore = None;
        match message {
            Some(Message::Submit(ask, address, _permit)) => self.dispatcher.submit(ask, address),
            Some(Message::TicketEnded(ending)) => self.dispatcher.ticket_ended(ending),
            Some(Message::Admitted(call, admission)) => self.dispatcher.admitted(call, admission),
            Some(Message::CallEnded(call, result)) => self.dispatcher.call_ended(call, result),
            Some(Message::Errand(errand)) => _ = self.treasury.send(errand),
            Some(Message::Flush(done)) => chore = Some(Chore::Flush(done)),
            Some(Message::Stop) => {
                self.dispatcher.shut_down();
                chore = Some(Chore::Stop);
            }
            None => {}
        }
        while let Some(effect) = self.dispatcher.next_effect() {
            self.perform(effect);
        }
        if let Some(Chore::Flush(done)) = &chore {
            _ = self.treasury.send(Errand::Flush(done.clone()));
        }
        chore.into_iter().for_each(|chore| self.recorder.send(chore));

        let providers = self.routes.all().filter_map(|provider| provider.advance(time.running));
        providers.chain(self.dispatcher.next_wake()).min()
    }

    fn perform(&self, effect: Effect<Address>) {
        match effect {
            Effect::Deliver(address, outcome) => {
                // A scope that is gone has nobody left to tell.
                _ = address.mailbox.send(*outcome);
                address.waiters.iter().for_each(|waiter| waiter.wake());
            }
            Effect::Start(provider, call, order) => {
                let inbox = self.inbox.clone();
                let respond = move |result| inbox.reply(Message::CallEnded(call, result));
                self.routes.provider(provider).start(order.into_call(respond));
            }
            Effect::Admit(call, bill) => _ = self.treasury.send(Errand::Admit(call, bill)),
            Effect::Settle(receipt, how) => _ = self.treasury.send(Errand::Settle(receipt, how)),
            Effect::Record(record) => self.recorder.add(*record),
        }
    }
}
