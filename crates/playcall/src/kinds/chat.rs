//! Chat review: a room's rules, then a floor of words that needs no model, then a model.
//!
//! It is a filter, not a guarantee of child safety. The word lists are English only. It needs the
//! Cargo feature `chat`, a default one.

use std::collections::BTreeMap;

use playcall_kinds::chat::Room;
pub use playcall_kinds::chat::{
    ChatRules, Held, Label, Message, Mode, Reason, Review, Sender, Verdict, WordFloor,
};
use serde::Serialize;

use crate::{Engine, Seat, Ticket, Use};

/// A message that the room has taken, and what became of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Said {
    /// What [`Chat::say`] returned for it.
    pub id: u64,
    /// Who sent it.
    pub from: Sender,
    /// The text to show to everyone, or the reason to give to the sender alone.
    pub outcome: Result<String, Reason>,
}

/// A room's counts, which hold no text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ChatCounts {
    /// Messages delivered.
    pub delivered: u64,
    /// Messages that a model reviewed.
    pub reviewed: u64,
    /// Messages that should have been reviewed, but were not.
    pub skipped: u64,
    /// Messages held, by reason.
    pub held: BTreeMap<Reason, u64>,
    /// What the model took those that it held for.
    pub labels: BTreeMap<Label, u64>,
}

/// One room's chat.
#[derive(Debug)]
pub struct Chat {
    engine: Engine,
    room: Room,
    waiting: Vec<Waiting>,
    taken: u64,
    counts: ChatCounts,
}

#[derive(Debug)]
struct Waiting {
    id: u64,
    from: Sender,
    text: String,
    review: Option<Ticket<Verdict>>,
}

impl Waiting {
    fn is_under_review(&self) -> bool {
        self.review.as_ref().is_some_and(|review| review.poll().is_none())
    }
}

impl Chat {
    /// A room in `engine`'s scope. Its model starts loading now.
    pub fn new(engine: &Engine, rules: ChatRules) -> Self {
        if rules.uses_model() {
            engine.status_for(Use::Chat);
        }
        let mut room = Room::default();
        room.rules = rules;
        Self {
            engine: engine.clone(),
            room,
            waiting: Vec::new(),
            taken: 0,
            counts: ChatCounts::default(),
        }
    }

    /// Changes the rules for later messages.
    pub fn set_rules(&mut self, rules: ChatRules) {
        self.room.rules = rules;
    }

    /// Takes a message, or holds it at once. One that is taken comes out of [`poll`](Self::poll).
    pub fn say(&mut self, from: impl Into<Sender>, message: Message) -> Result<u64, Held> {
        let (from, under_review) =
            (from.into(), self.waiting.iter().filter(|w| w.is_under_review()).count());
        let admitted = self.room.admit(from, message, under_review, self.engine.now());
        let admitted =
            admitted.inspect_err(|held| *self.counts.held.entry(held.why).or_default() += 1)?;
        self.counts.skipped += u64::from(admitted.skipped);
        self.taken += 1;
        let review = admitted.review.map(|review| self.engine.ask(review));
        self.waiting.push(Waiting { id: self.taken, from, text: admitted.text, review });
        Ok(self.taken)
    }

    /// Call it each frame, after the tick. It never blocks. Each sender's messages keep their
    /// order.
    pub fn poll(&mut self) -> Vec<Said> {
        let mut held_up: Vec<Seat> = Vec::new();
        let is_ready = |waiting: &mut Waiting| {
            held_up.extend(waiting.is_under_review().then_some(waiting.from.seat));
            !held_up.contains(&waiting.from.seat)
        };
        let ready: Vec<Waiting> = self.waiting.extract_if(.., is_ready).collect();
        ready.into_iter().map(|waiting| self.conclude(waiting)).collect()
    }

    /// Blocks for every review, for a game that does not tick.
    pub fn wait(&mut self) -> Vec<Said> {
        std::mem::take(&mut self.waiting)
            .into_iter()
            .map(|waiting| self.conclude(waiting))
            .collect()
    }

    fn conclude(&mut self, Waiting { id, from, text, review }: Waiting) -> Said {
        let (verdict, counts) = (review.map(|review| review.wait().answer), &mut self.counts);
        counts.skipped += u64::from(verdict == Some(Verdict::Skipped));
        counts.reviewed += u64::from(verdict.is_some_and(|verdict| verdict != Verdict::Skipped));
        let outcome = match verdict {
            _ if self.room.is_muted(from.seat) => Err(Reason::Muted),
            Some(Verdict::Held(label)) => {
                *counts.labels.entry(label).or_default() += 1;
                Err(Reason::Ai)
            }
            _ => Ok(text),
        };
        *match outcome {
            Ok(_) => &mut counts.delivered,
            Err(why) => counts.held.entry(why).or_default(),
        } += 1;
        Said { id, from, outcome }
    }

    /// Mutes a seat, or lifts the mute. A message of theirs that is under review is held too.
    pub fn mute(&mut self, seat: Seat, muted: bool) {
        self.room.mute(seat, muted);
    }

    /// Whether a seat is muted.
    pub fn is_muted(&self, seat: Seat) -> bool {
        self.room.is_muted(seat)
    }

    /// Forgets a seat whose player has left, and drops their messages that have yet to come out.
    pub fn leave(&mut self, seat: Seat) {
        self.waiting.retain(|waiting| waiting.from.seat != seat);
        self.room.leave(seat);
    }

    /// The running counts.
    pub fn counts(&self) -> &ChatCounts {
        &self.counts
    }
}
