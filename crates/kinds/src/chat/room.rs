//! A room's rules: who may say what, and how often.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Reason, Review, WordFloor, letters};
use crate::Seat;
use crate::tidy::{clip, tidy};

const LONGEST_NAME: usize = 24;
const BURST: u32 = 4;
const ONE_MORE_EVERY: Duration = Duration::from_secs(2);
const REPEAT_WITHIN: Duration = Duration::from_secs(30);
const MOST_EMOJI_CHARACTERS: usize = 32;

/// What a room lets players send. Each allows the ones before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Nothing.
    Off,
    /// Emoji.
    Emoji,
    /// The game's quick lines.
    Lines,
    /// Typed text.
    #[default]
    Text,
}

/// A room's chat settings.
#[derive(Clone, Debug)]
#[must_use]
pub struct ChatRules {
    mode: Mode,
    kids: bool,
    length: usize,
    slow: Duration,
    words: WordFloor,
    lines: IndexMap<String, String>,
    ai: bool,
    deadline: Duration,
    queue: usize,
    refuse_when_busy: bool,
    record: bool,
}

impl Default for ChatRules {
    fn default() -> Self {
        Self {
            mode: Mode::Text,
            kids: false,
            length: 140,
            slow: Duration::from_secs(2),
            words: WordFloor::new(),
            lines: IndexMap::new(),
            ai: true,
            deadline: Duration::from_millis(1500),
            queue: 8,
            refuse_when_busy: false,
            record: false,
        }
    }
}

impl ChatRules {
    /// Typed text of 140 characters, 2 s apart, reviewed by a model within 1.5 s.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what may be sent.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// For kids: emoji and quick lines at the most.
    pub fn kids(self, kids: bool) -> Self {
        Self { kids, ..self }
    }

    /// The most characters in a message, from 20 to 280.
    pub fn length(self, characters: usize) -> Self {
        Self { length: characters.clamp(20, 280), ..self }
    }

    /// The least time between one sender's messages, up to two minutes.
    pub fn slow(self, gap: Duration) -> Self {
        Self { slow: gap.min(Duration::from_secs(120)), ..self }
    }

    /// Sets the word floor.
    pub fn words(self, words: WordFloor) -> Self {
        Self { words, ..self }
    }

    /// Adds a quick line.
    pub fn line(mut self, id: impl Into<String>, text: &str) -> Self {
        self.lines.insert(id.into(), tidy(text));
        self
    }

    /// Whether a model reviews what the word floor passes.
    pub fn ai(self, ai: bool) -> Self {
        Self { ai, ..self }
    }

    /// How long a message waits for the model before it is delivered unreviewed.
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    /// How many messages may wait for the model. Past that they skip it.
    pub fn queue(self, messages: usize) -> Self {
        Self { queue: messages, ..self }
    }

    /// Holds a message as `busy` when the queue is full, rather than delivering it unreviewed.
    pub fn refuse_when_busy(self, refuse: bool) -> Self {
        Self { refuse_when_busy: refuse, ..self }
    }

    /// Keeps the text of reviewed messages in history.
    pub fn record(self, record: bool) -> Self {
        Self { record, ..self }
    }

    /// What a client needs to show the right controls: `{mode, length, slowMs, lines}`.
    pub fn policy(&self) -> serde_json::Value {
        let mode = if self.kids { self.mode.min(Mode::Lines) } else { self.mode };
        serde_json::json!({
            "mode": mode,
            "length": self.length,
            "slowMs": self.slow.as_millis() as u64,
            "lines": self.lines,
        })
    }

    /// A name that a player typed, tidied, unless it is unfit to show or could pass for an AI's.
    pub fn name(&self, typed: &str) -> Option<String> {
        let name = tidy(&clip(typed, LONGEST_NAME));
        let plain = name.to_lowercase();
        let last_word =
            plain.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty())?;
        (last_word != "ai" && self.words.holds(&name).is_none()).then(|| clip(&name, LONGEST_NAME))
    }

    /// Whether any message can reach a model.
    pub fn uses_model(&self) -> bool {
        self.ai && self.mode == Mode::Text && !self.kids
    }

    /// Judges typed text with no rule of rate: a reason to hold it, or else the review to ask for,
    /// if the room has one.
    pub fn screen(&self, text: &str) -> Result<Option<Review>, Reason> {
        let text = self.tidied(text)?;
        self.words.holds(&text).map_or(Ok(()), Err)?;
        let (links, recorded, deadline) = (self.words.allows_links(), self.record, self.deadline);
        Ok((self.ai && !is_emoji(&text)).then_some(Review { text, links, recorded, deadline }))
    }

    fn tidied(&self, text: &str) -> Result<String, Reason> {
        // No character is longer, so a flood is refused before any work is done on it.
        if text.len() > self.length * 16 {
            return Err(Reason::Long);
        }
        // Joiners hold an emoji together. Elsewhere invisible characters only hide words.
        let visible = || tidy(&text.replace(crate::tidy::is_invisible, ""));
        let text = if is_emoji(text.trim()) { text.trim().to_owned() } else { visible() };
        match text.chars().count() {
            0 => Err(Reason::Empty),
            length if length > self.length => Err(Reason::Long),
            _ => Ok(text),
        }
    }
}

/// Pictographs only. The lettered ones could spell a word, so they are text.
fn is_emoji(text: &str) -> bool {
    let is_picture =
        |c: char| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{2b50}' | '\u{1f300}'..='\u{1faff}');
    let is_glue = |c: char| matches!(c, ' ' | '\u{200d}' | '\u{fe0f}');
    text.contains(is_picture)
        && text.chars().count() <= MOST_EMOJI_CHARACTERS
        && text.chars().all(|c| is_picture(c) || is_glue(c))
}

/// Who sends a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sender {
    /// Their seat.
    pub seat: Seat,
    /// Whether they are the game's owner, whose lines skip review and slow mode.
    pub owner: bool,
}

impl Sender {
    /// The game's owner, in this seat.
    pub fn owner(seat: Seat) -> Self {
        Self { seat, owner: true }
    }
}

impl From<Seat> for Sender {
    fn from(seat: Seat) -> Self {
        Self { seat, owner: false }
    }
}

/// What a player sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Message<'a> {
    /// Typed text, or emoji.
    Text(&'a str),
    /// The id of a quick line.
    Quick(&'a str),
}

/// A message that the rules and the word floor let through.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Admitted {
    /// The text to show.
    pub text: String,
    /// The review that it must wait for, if any.
    pub review: Option<Review>,
    /// Whether it should have been reviewed, but too many were waiting.
    pub skipped: bool,
}

/// A message that was not delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Held {
    /// Why.
    pub why: Reason,
    /// For `slow`, how long until the next message would pass.
    pub retry_in: Option<Duration>,
}

impl From<Reason> for Held {
    fn from(why: Reason) -> Self {
        Self { why, retry_in: None }
    }
}

#[derive(Debug, Default)]
struct Habits {
    /// When the allowance of four at once will be whole again.
    rested_at: Duration,
    recent: VecDeque<(Duration, String)>,
    last_sent: Option<Duration>,
}

/// One room's rules and senders, told the time and with no engine of its own.
#[derive(Debug, Default)]
pub struct Room {
    /// The settings, which may change at any time.
    pub rules: ChatRules,
    senders: BTreeMap<Seat, Habits>,
    muted: BTreeSet<Seat>,
}

impl Room {
    /// Mutes a seat, or lifts the mute.
    pub fn mute(&mut self, seat: Seat, muted: bool) {
        if muted {
            self.muted.insert(seat)
        } else {
            self.muted.remove(&seat)
        };
    }

    /// Whether a seat is muted.
    pub fn is_muted(&self, seat: Seat) -> bool {
        self.muted.contains(&seat)
    }

    /// Forgets a seat whose player has left.
    pub fn leave(&mut self, seat: Seat) {
        self.senders.remove(&seat);
        self.muted.remove(&seat);
    }

    /// Applies the rules and the word floor. `waiting` is how many messages are under review.
    pub fn admit(
        &mut self,
        from: Sender,
        message: Message,
        waiting: usize,
        now: Duration,
    ) -> Result<Admitted, Held> {
        let rules = &self.rules;
        let (text, needs) = match message {
            _ if self.muted.contains(&from.seat) => return Err(Reason::Muted.into()),
            _ if rules.mode == Mode::Off => return Err(Reason::Off.into()),
            Message::Quick(id) => (rules.lines.get(id).cloned().ok_or(Reason::Empty)?, Mode::Lines),
            Message::Text(text) => rules.tidied(text).map(|text| {
                (text.clone(), if is_emoji(&text) { Mode::Emoji } else { Mode::Text })
            })?,
        };
        if needs > rules.mode || rules.kids && needs == Mode::Text {
            return Err(Reason::Off.into());
        }
        let slow = if from.owner { Duration::ZERO } else { rules.slow };
        self.senders.entry(from.seat).or_default().take_turn(&text, slow, now)?;

        let review =
            if needs == Mode::Text { rules.screen(&text)?.filter(|_| !from.owner) } else { None };
        let skipped = review.is_some() && waiting >= rules.queue;
        if skipped && rules.refuse_when_busy {
            self.senders.entry(from.seat).or_default().recent.pop_back();
            return Err(Reason::Busy.into());
        }
        Ok(Admitted { text, review: review.filter(|_| !skipped), skipped })
    }
}

impl Habits {
    fn take_turn(&mut self, text: &str, slow: Duration, now: Duration) -> Result<(), Held> {
        let by_burst = self.rested_at.saturating_sub(ONE_MORE_EVERY * (BURST - 1));
        let wait = self
            .last_sent
            .map_or(Duration::ZERO, |last| last + slow)
            .max(by_burst)
            .saturating_sub(now);
        if !wait.is_zero() {
            return Err(Held { why: Reason::Slow, retry_in: Some(wait) });
        }
        let plain = letters::plain(text);
        self.recent.retain(|(at, _)| now < *at + REPEAT_WITHIN);
        if self.recent.iter().any(|(_, earlier)| *earlier == plain) {
            return Err(Reason::Repeat.into());
        }
        self.recent.push_back((now, plain));
        (self.rested_at, self.last_sent) = (self.rested_at.max(now) + ONE_MORE_EVERY, Some(now));
        Ok(())
    }
}
