use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use atomic_waker::AtomicWaker;
use futures_timer::Delay;
use playcall_core::answer::Decided;
use playcall_core::decision::{Choose, Decision};
use playcall_core::replay::Draft;
use playcall_core::request::Options;
use playcall_core::scope::Landing;

use super::scope::{Asker, SharedScope, Wait};
use crate::driver::Message;

/// Where one ask's answer lands.
pub(super) struct Slot<A> {
    decided: OnceLock<Decided<A>>,
    pub(super) waiter: Arc<AtomicWaker>,
}

impl<A> Default for Slot<A> {
    fn default() -> Self {
        Self { decided: OnceLock::new(), waiter: Arc::default() }
    }
}

/// The scope's end of a ticket, with the kind's type erased.
pub(super) trait Land: Send {
    fn land(self: Box<Self>, landing: Landing, scope: &SharedScope);
}

pub(super) struct Promise<D: Decision> {
    pub(super) decision: D,
    pub(super) slot: Arc<Slot<D::Answer>>,
    /// Whether the worker knows of the ask, and so expects to hear how it ended.
    pub(super) submitted: bool,
}

impl<D: Decision> Land for Promise<D> {
    fn land(self: Box<Self>, landing: Landing, scope: &SharedScope) {
        let (decided, ending) = landing.conclude(&self.decision);
        scope.taping().inspect(|taping| taping.add([Draft::landed(&ending)]));
        // Sent first, so that whoever sees the answer and then flushes finds its record.
        if self.submitted {
            scope.runtime.driver.inbox.post(Message::TicketEnded(ending));
        }
        self.slot.decided.get_or_init(|| decided);
        self.slot.waiter.wake();
    }
}

/// The claim on one ask's answer. Poll it in a frame loop, or [`wait`](Self::wait) or `.await`.
///
/// Dropping it cancels the ask.
#[must_use = "dropping a ticket cancels its ask"]
pub struct Ticket<A = ()> {
    scope: Arc<SharedScope>,
    number: u64,
    slot: Arc<Slot<A>>,
}

impl<A> Ticket<A> {
    pub(super) fn open<D: Decision<Answer = A>>(
        scope: &Arc<SharedScope>,
        decision: D,
        asker: Asker,
    ) -> Self {
        let (number, slot) = scope.ask(decision, asker);
        Self { scope: scope.clone(), number, slot }
    }

    /// The answer, once a [`tick`](crate::Engine::tick) has landed it, and on every call after
    /// that.
    pub fn poll(&self) -> Option<&Decided<A>> {
        self.slot.decided.get()
    }

    /// Ends the ask now with the floor's answer and `stale`, unless it has ended already.
    pub fn cancel(&self) {
        self.cancel_because("the ask was cancelled");
    }

    pub(super) fn cancel_because(&self, cause: &str) {
        if self.poll().is_none() {
            self.scope.cancel(self.number, cause);
        }
    }

    /// Rules out an option that has stopped being legal. The pick will come from the others.
    ///
    /// Returns false, and changes nothing, if the ask has ended, the option was not on offer, or it
    /// is the last one left.
    pub fn withdraw(&self, question: &str, option: &str) -> bool {
        self.scope.state.lock().scope.withdraw(self.number, question, option)
    }

    /// The ask's number within its scope, which is `n` in history.
    pub fn number(&self) -> u64 {
        self.number
    }
}

impl<E: Options> Ticket<E> {
    /// [`withdraw`](Self::withdraw) for a [`Choose`], by variant.
    pub fn withdraw_variant(&self, variant: E) -> bool {
        self.withdraw(Choose::<E>::QUESTION, variant.id())
    }
}

impl<A: Clone> Ticket<A> {
    /// Blocks until the answer or the deadline, with no need to tick. Frames are not counted.
    pub fn wait(self) -> Decided<A> {
        loop {
            if let Some(decided) = self.wait_at_most(Duration::MAX) {
                return decided.clone();
            }
        }
    }

    /// Blocks as [`wait`](Self::wait) does, but returns `None` after `time`, with the ask still
    /// open.
    pub fn wait_at_most(&self, time: Duration) -> Option<&Decided<A>> {
        struct Unpark(Thread);

        impl Wake for Unpark {
            fn wake(self: Arc<Self>) {
                self.0.unpark();
            }
        }

        let (waker, started) = (Waker::from(Arc::new(Unpark(thread::current()))), Instant::now());
        loop {
            let left = time.saturating_sub(started.elapsed());
            match self.try_take(&waker) {
                Ok(decided) => return Some(decided),
                Err(_) if left.is_zero() => return None,
                Err(Wait::AtMost(due_in)) => thread::park_timeout(left.min(due_in)),
                Err(Wait::Over) => thread::park_timeout(left),
            }
        }
    }

    fn try_take(&self, waker: &Waker) -> Result<&Decided<A>, Wait> {
        self.slot.waiter.register(waker);
        let wait = self.scope.try_land(self.number);
        self.poll().ok_or(wait)
    }
}

impl<A> Drop for Ticket<A> {
    fn drop(&mut self) {
        // Cancelling runs the game's floor, and a second panic would abort.
        if !thread::panicking() {
            self.cancel_because("the ticket was dropped");
        }
    }
}

impl<A: fmt::Debug> fmt::Debug for Ticket<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ticket")
            .field("number", &self.number)
            .field("decided", &self.poll())
            .finish()
    }
}

/// A ticket being awaited. It needs no ticks, and works on any executor.
#[derive(Debug)]
#[must_use = "a future does nothing until it is awaited"]
pub struct Waiting<A> {
    ticket: Ticket<A>,
    deadline: Option<Delay>,
}

impl<A: Clone> IntoFuture for Ticket<A> {
    type Output = Decided<A>;
    type IntoFuture = Waiting<A>;

    fn into_future(self) -> Waiting<A> {
        Waiting { ticket: self, deadline: None }
    }
}

impl<A: Clone> Future for Waiting<A> {
    type Output = Decided<A>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Decided<A>> {
        loop {
            let time = match self.ticket.try_take(context.waker()) {
                Ok(decided) => return Poll::Ready(decided.clone()),
                Err(Wait::Over) => return Poll::Pending,
                Err(Wait::AtMost(time)) => time,
            };
            let deadline = self.deadline.get_or_insert_with(|| Delay::new(time));
            std::task::ready!(Pin::new(deadline).poll(context));
            self.deadline = None;
        }
    }
}
