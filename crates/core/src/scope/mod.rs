//! The game's side: open tickets, their deadlines, and the moments at which answers land.

mod clock;
mod cover;
mod landing;
mod pace;
mod pending;
mod tape;
mod totals;

pub use cover::Cover;
pub(crate) use cover::Role;
pub use landing::Landing;
pub use pace::Pace;
pub use totals::Totals;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use crate::answer::{Decided, Picks, Refusal, Why};
use crate::decision::{Rules, Use};
use crate::dispatch::Chain;
use crate::message::{Origin, Outcome, ScopeInfo, Submission, TimeAllowed, Verdict};
use crate::money::Usd;
use crate::replay::{Draft, Via};
use crate::request::Request;
use crate::time::millis;
use clock::Clock;
use cover::Opening;
use pace::Pacer;
use pending::Pending;
use tape::Tape;
use totals::Tally;

/// What a scope is told of a new ask.
#[derive(Debug)]
pub struct Ask {
    /// The kind's name.
    pub kind: &'static str,
    /// What the kind uses a model for.
    pub used_for: Use,
    /// The agent that asks.
    pub agent: Option<Arc<str>>,
    /// That agent's last picks, for stickiness.
    pub current: Option<Picks>,
    /// The state and questions.
    pub request: Request,
    /// The rules, with the engine's defaults filled in.
    pub rules: Rules,
    /// The deadline if the rules set none.
    pub default_deadline: Duration,
    /// Why the driver cannot take the ask, if it cannot.
    pub refusal: Option<Refusal>,
    /// The understudy, if the use has one.
    pub cover: Option<Cover>,
    /// The time on the driver's clock.
    pub at: Duration,
}

/// What a scope keeps from models and from history, beyond what the engine does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Privacy {
    /// Whether the sanitizer also drops keys called `text`.
    pub drops_text: bool,
    /// Whether requests' bodies stay out of history.
    pub unrecorded: bool,
}

/// One match, room or client. `T` is what the driver keeps with each ticket.
///
/// Feed it with [`ask`](Self::ask), [`deliver`](Self::deliver) and [`tick`](Self::tick), and drain
/// it with [`land_due`](Self::land_due).
#[derive(Debug)]
pub struct Scope<T> {
    info: Arc<ScopeInfo>,
    clock: Clock,
    pending: BTreeMap<u64, Pending<T>>,
    by_time: BTreeSet<(Duration, u64)>,
    by_frame: BTreeSet<(u64, u64)>,
    /// The asks that the next `land_due` ends, in the order asked.
    due: BTreeSet<u64>,
    pacer: Option<Pacer>,
    tally: Tally,
    tape: Tape,
    pub(crate) players: Arc<[String]>,
    pub(crate) privacy: Privacy,
}

impl<T> Scope<T> {
    /// A scope at frame 0 with nothing asked.
    pub fn new(info: ScopeInfo, pace: Option<Pace>, privacy: Privacy) -> Self {
        Self {
            info: Arc::new(info),
            clock: Clock::default(),
            pending: BTreeMap::new(),
            by_time: BTreeSet::new(),
            by_frame: BTreeSet::new(),
            due: BTreeSet::new(),
            pacer: pace.map(Pacer::new),
            tally: Tally::default(),
            tape: Tape::default(),
            players: Arc::default(),
            privacy,
        }
    }

    /// Sets the names that the sanitizer scrubs from later asks.
    pub fn set_players(&mut self, names: Arc<[String]>) {
        self.players = names;
    }

    /// What its next ask will carry.
    pub fn info(&self) -> &Arc<ScopeInfo> {
        &self.info
    }

    /// Sets on whose behalf later asks are made.
    pub fn set_client(&mut self, client: &str) {
        if self.info.client.as_deref() != Some(client) {
            Arc::make_mut(&mut self.info).client = Some(client.to_owned());
        }
    }

    /// Sets the providers that serve a use, in place of the engine's.
    pub fn set_route(&mut self, used_for: Use, chain: Option<Chain>) {
        Arc::make_mut(&mut self.info).routes[used_for as usize] = chain;
    }

    /// How long until `land_due` will have something to land, if no outcome comes first.
    pub fn due_in(&self) -> Option<Duration> {
        let deadline = self.by_time.first().map(|(due, _)| due.saturating_sub(self.clock.now));
        self.due.first().map(|_| Duration::ZERO).or(deadline)
    }

    /// The running totals.
    pub fn totals(&self) -> Totals {
        self.tally.totals()
    }

    /// Opens a ticket. The submission goes to the dispatcher, even if refused, for the record.
    pub fn ask(&mut self, ask: Ask, payload: T) -> Submission {
        let Ask { kind, used_for, agent, current, mut request, rules, at, .. } = ask;
        request.extras.drops_text = self.privacy.drops_text;
        request.extras.unrecorded |= self.privacy.unrecorded;
        if self.tape.playback().is_none() {
            self.clock.follow(at);
        }
        self.tally.counts.asked += 1;
        let (number, now) = (self.tally.counts.asked, self.clock.now);
        let (scope, moment) = (self.info.clone(), self.clock.moment);
        let origin = Origin { scope, number, kind, agent, moment, at };

        let time = self.time_allowed(&rules, ask.default_deadline);
        let frames_alone = rules.within.is_none() && rules.deadline_frames.is_some();
        let mut pending = Pending {
            payload,
            origin: origin.clone(),
            rules,
            asked: request.questions.clone(),
            legal: request.questions.clone(),
            current,
            asked_at: now,
            within: (!frames_alone).then_some(time.longest),
            longest: time.longest,
            outcome: None,
            reserve: None,
        };
        self.tape.note(|| Draft::asked(&origin, self.clock.point(), &request));
        let players = self.players.clone();
        if let Some(playback) = self.tape.playback() {
            playback.ask(&origin, &request);
            self.pending.insert(number, pending);
            return Submission { origin, used_for, request, rules, players, time: None };
        }
        self.by_time.extend(pending.due_time().map(|due| (due, number)));
        self.by_frame.extend(pending.due_frame().map(|due| (due, number)));

        // Guides and chat have a pace of their own.
        let is_paced = ask.refusal.is_none() && !matches!(used_for, Use::Guides | Use::Chat);
        let too_soon = self
            .pacer
            .as_mut()
            .filter(|_| is_paced)
            .and_then(|pacer| pacer.admit(number, now).err());
        let cover = ask.cover.filter(|_| too_soon.is_none());
        let mut outcome = too_soon.or(ask.refusal).map(|refusal| {
            let (verdict, removals) = (Verdict::Refused(refusal), Default::default());
            Outcome { number, verdict, removals, took: Duration::ZERO, call: None }
        });
        match cover.map(|cover| cover.open(&request, &origin)) {
            Some(Opening::Answered(answered)) => outcome = Some(*answered),
            Some(Opening::PassedOn(reserve)) => pending.reserve = reserve,
            None => {}
        }
        self.pending.insert(number, pending);
        let time = outcome.is_none().then_some(time);
        outcome.into_iter().for_each(|outcome| self.deliver(outcome));
        Submission { origin, used_for, request, rules, players, time }
    }

    fn time_allowed(&self, rules: &Rules, default: Duration) -> TimeAllowed {
        let in_frames = rules.deadline_frames.and_then(|frames| self.clock.time_of(frames));
        // Frames may come slower than they have been, so leave a deadline in frames room.
        let roomy = in_frames.map_or(default, |guess| default.max(guess.saturating_mul(2)));
        let longest = rules.within.unwrap_or(roomy).min(Rules::LONGEST_DEADLINE);
        TimeAllowed { useful: in_frames.map_or(longest, |guess| guess.min(longest)), longest }
    }

    /// Takes the worker's outcome, which lands at the next `land_due`. A late one is only charged.
    pub fn deliver(&mut self, outcome: Outcome) {
        self.tally.counts.cost += outcome.call.as_ref().map_or(Usd::ZERO, |call| call.cost.usd());
        if let Some(pacer) = &mut self.pacer {
            pacer.leave(outcome.number);
            if let Verdict::Refused(Refusal { why: Why::Bad | Why::Busy, .. }) = outcome.verdict {
                pacer.refund(outcome.number);
            }
        }
        if let Some(pending) = self.pending.get_mut(&outcome.number) {
            self.due.insert(outcome.number);
            pending.outcome = Some(outcome);
        }
    }

    /// Moves to a new frame, and returns the time since the last.
    pub fn tick(&mut self, frame: u64, now: Duration) -> Duration {
        let (epoch, before) = (self.clock.moment.epoch, self.clock.now);
        let passed = self.clock.tick(frame, now);
        let at = self.clock.point();
        self.tape.note(|| Draft::tick(self.info.id, at, self.clock.now));
        if let Some(playback) = self.tape.playback() {
            self.clock.now =
                playback.time_at(at).map_or(self.clock.now, |recorded| recorded.max(before));
            self.due.extend(playback.tick(at));
        }
        let rewound = self.clock.moment.epoch != epoch;
        let by_frame = self.by_frame.iter().take_while(|(due, _)| rewound || *due <= frame);
        let by_time = self.by_time.iter().take_while(|(due, _)| *due <= self.clock.now);
        self.due
            .extend(by_frame.map(|(_, number)| number).chain(by_time.map(|(_, number)| number)));
        passed
    }

    /// Ends the earliest ask that has its outcome or has reached its deadline.
    pub fn land_due(&mut self) -> Option<(T, Landing)> {
        let number = *self.due.first()?;
        let (now, moment) = (self.clock.now, self.clock.moment);
        self.land(number, Via::Tick, |pending, outcome| {
            let waited = now - pending.asked_at;
            let overdue = pending.within.filter(|within| waited >= *within);
            let late =
                |outcome: &Outcome| overdue.is_some_and(|within| outcome.is_late_reply(within));
            let moved_on = pending.due_frame().is_some_and(|due| {
                moment.epoch != pending.origin.moment.epoch || moment.frame > due
            });
            let refusal = match outcome.filter(|outcome| !late(outcome)) {
                Some(Outcome { verdict: Verdict::Believed { .. }, .. }) if moved_on => {
                    Refusal::new(Why::Stale, "the answer was meant for a frame that has gone")
                }
                Some(outcome) => return pending.judge(outcome),
                None if moment.epoch != pending.origin.moment.epoch && moved_on => {
                    Refusal::new(Why::Stale, "the frame count went backwards")
                }
                None => match overdue {
                    Some(within) => too_slow(within),
                    None => Refusal::new(Why::Slow, "no answer by the deadline's frame"),
                },
            };
            Decided { ms: millis(waited), ..Decided::refused(refusal) }
        })
    }

    /// For a waiting call: when, on the driver's clock, to stop waiting for this ask.
    pub fn waiting_ends(&self, number: u64) -> Option<Duration> {
        self.pending.get(&number).map(|pending| pending.origin.at.saturating_add(pending.longest))
    }

    /// For a waiting call: ends this ask if it has its outcome or its time is up.
    pub fn land_awaited(&mut self, number: u64, driver_now: Duration) -> Option<(T, Landing)> {
        let is_known = self.due.contains(&number) || self.tape.playback().is_some();
        if !is_known && driver_now < self.waiting_ends(number)? {
            return None;
        }
        self.land(number, Via::Wait, |pending, outcome| match outcome {
            Some(outcome) if !outcome.is_late_reply(pending.longest) => pending.judge(outcome),
            _ => {
                let ms = millis(driver_now.saturating_sub(pending.origin.at));
                Decided { ms, ..Decided::refused(too_slow(pending.longest)) }
            }
        })
    }

    /// Ends an ask now, as `stale`, whatever the model has said or will say.
    pub fn cancel(&mut self, number: u64, cause: &str) -> Option<(T, Landing)> {
        let now = self.clock.now;
        self.land(number, Via::Cancel, |pending, _| {
            let ms = millis(now - pending.asked_at);
            Decided { ms, ..Decided::refused(Refusal::new(Why::Stale, cause)) }
        })
    }

    /// Makes an option illegal for an ask in flight. The last one cannot be, so that a legal
    /// answer remains.
    pub fn withdraw(&mut self, number: u64, question: &str, option: &str) -> bool {
        self.pending
            .get_mut(&number)
            .is_some_and(|pending| pending.legal.withdraw(question, option))
    }

    fn land(
        &mut self,
        number: u64,
        via: Via,
        decide: impl FnOnce(&Pending<T>, Option<Outcome>) -> Decided,
    ) -> Option<(T, Landing)> {
        let mut pending = self.pending.remove(&number)?;
        self.due.remove(&number);
        pending.due_time().map(|due| self.by_time.remove(&(due, number)));
        pending.due_frame().map(|due| self.by_frame.remove(&(due, number)));
        self.pacer.iter_mut().for_each(|pacer| pacer.leave(number));

        let outcome = pending.outcome.take();
        let (ask, at) = (pending.origin.id(), self.clock.point());
        let decided = match self.tape.playback() {
            Some(playback) => playback.land(number, via, at.moment, &pending.legal),
            None => {
                let decided = decide(&pending, outcome);
                pending.with_stand_in(decided)
            }
        };
        self.tally.count(&decided);
        Some((pending.payload, Landing { ask, at, via, legal: pending.legal, decided }))
    }
}

fn too_slow(within: Duration) -> Refusal {
    Refusal::new(Why::Slow, format!("no answer within {} ms", millis(within)))
}
