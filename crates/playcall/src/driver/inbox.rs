//! The way to the worker.
//!
//! Waking a sleeping thread costs the caller more than the rest of an ask, and the woken thread may
//! take its core. So while a game is running the worker looks in often by itself, and the game's
//! thread leaves messages without waking it.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::worker::Message;

const LOOK_IN_EVERY: Duration = Duration::from_millis(2);
/// With no tick or ask for this long, the worker sleeps until it is woken.
const SLEEP_AFTER: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Inbox {
    messages: Sender<Message>,
    replies: Sender<Message>,
    bell: Arc<Bell>,
}

pub(super) struct Reader {
    messages: Receiver<Message>,
    replies: Receiver<Message>,
    bell: Arc<Bell>,
    last_stirred: Option<Instant>,
}

#[derive(Default)]
struct Bell {
    worker: OnceLock<Thread>,
    stirred: AtomicBool,
    asleep: AtomicBool,
}

pub(super) fn open() -> (Inbox, Reader) {
    let (messages, replies) = (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
    let bell = Arc::<Bell>::default();
    (
        Inbox { messages: messages.0, replies: replies.0, bell: bell.clone() },
        Reader { messages: messages.1, replies: replies.1, bell, last_stirred: None },
    )
}

impl Inbox {
    /// For the game's thread: leaves a message for the worker's next look.
    pub(crate) fn post(&self, message: Message) {
        // With the worker gone, tickets still end at their deadlines.
        _ = self.messages.send(message);
        self.stir();
    }

    /// Sends a message to be handled at once.
    pub(crate) fn send(&self, message: Message) {
        _ = self.messages.send(message);
        self.wake();
    }

    /// Sends word of a call's end. It goes first, or a flood of asks would keep the provider idle.
    pub(super) fn reply(&self, message: Message) {
        _ = self.replies.send(message);
        self.wake();
    }

    /// Shows that the game is running.
    pub(super) fn stir(&self) {
        self.bell.stirred.store(true, SeqCst);
        if self.bell.asleep.load(SeqCst) {
            self.wake();
        }
    }

    pub(crate) fn wake(&self) {
        self.bell.worker.get().inspect(|worker| worker.unpark());
    }
}

impl Reader {
    pub(super) fn next(&self) -> Option<Message> {
        self.replies.try_recv().or_else(|_| self.messages.try_recv()).ok()
    }

    /// Returns when there may be a message, and after `at_most` in any case.
    pub(super) fn rest(&mut self, at_most: Duration) {
        let Bell { worker, stirred, asleep } = &*self.bell;
        worker.get_or_init(thread::current);
        if stirred.swap(false, SeqCst) {
            self.last_stirred = Some(Instant::now());
        }
        let game_is_running = self.last_stirred.is_some_and(|at| at.elapsed() < SLEEP_AFTER);
        asleep.store(!game_is_running, SeqCst);
        if self.messages.is_empty() && self.replies.is_empty() && !stirred.load(SeqCst) {
            thread::park_timeout(if game_is_running {
                at_most.min(LOOK_IN_EVERY)
            } else {
                at_most
            });
        }
        asleep.store(false, SeqCst);
    }
}
