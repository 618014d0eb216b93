use std::fmt;
use std::sync::Arc;

use playcall_core::answer::{Decided, Picks};
use playcall_core::decision::Decision;
use playcall_core::request::Options;

use super::scope::Asker;
use super::{Engine, Ticket};

/// One character's line to the engine. It has one ask at a time, and a newer replaces an older.
///
/// Keep it in the character. Dropping it cancels the ask, so a new character that gets the same
/// name never sees the old one's answer.
pub struct Agent<A = ()> {
    engine: Engine,
    name: Arc<str>,
    ticket: Option<Ticket<A>>,
    unread: Option<Decided<A>>,
    last_picks: Option<Picks>,
}

impl<A: Clone> Agent<A> {
    pub(super) fn new(engine: Engine, name: Arc<str>) -> Self {
        Self { engine, name, ticket: None, unread: None, last_picks: None }
    }

    /// Asks, and returns at once. An ask still in flight is cancelled, and its answer never seen.
    /// One that has landed can still be polled, unless you [`cancel`](Self::cancel) first.
    pub fn ask(&mut self, decision: impl Decision<Answer = A>) {
        self.collect();
        let asker = Asker { agent: Some(self.name.clone()), current: self.last_picks.clone() };
        // The new ask goes first, so that if it is the same as the old it takes over its call.
        let older = self.ticket.replace(Ticket::open(&self.engine.scope, decision, asker));
        older.inspect(|older| older.cancel_because("a newer ask replaced it"));
    }

    /// The answer that has landed since the last poll, if one has.
    pub fn poll(&mut self) -> Option<Decided<A>> {
        self.collect();
        self.unread.take()
    }

    /// Blocks for the answer to the latest ask. `None` if that has been read or cancelled.
    pub fn wait(&mut self) -> Option<Decided<A>> {
        if let Some(ticket) = self.ticket.take() {
            self.keep(ticket.wait());
        }
        self.unread.take()
    }

    /// Whether an ask is in flight.
    pub fn is_thinking(&self) -> bool {
        self.ticket.as_ref().is_some_and(|ticket| ticket.poll().is_none())
    }

    /// Drops the ask in flight, and any answer not yet read.
    pub fn cancel(&mut self) {
        self.ticket.take().inspect(Ticket::cancel);
        self.unread = None;
    }

    /// Rules out an option of the ask in flight, as [`Ticket::withdraw`] does.
    pub fn withdraw(&self, question: &str, option: &str) -> bool {
        self.ticket.as_ref().is_some_and(|ticket| ticket.withdraw(question, option))
    }

    fn collect(&mut self) {
        if let Some(landed) = self.ticket.as_ref().and_then(Ticket::poll).cloned() {
            self.ticket = None;
            self.keep(landed);
        }
    }

    fn keep(&mut self, decided: Decided<A>) {
        self.last_picks = Some(decided.picks.clone());
        self.unread = Some(decided);
    }
}

impl<E: Options> Agent<E> {
    /// Rules out a variant of the ask in flight, as [`Ticket::withdraw_variant`] does.
    pub fn withdraw_variant(&self, variant: E) -> bool {
        self.ticket.as_ref().is_some_and(|ticket| ticket.withdraw_variant(variant))
    }
}

impl<A> fmt::Debug for Agent<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").field("name", &self.name).finish_non_exhaustive()
    }
}
