use std::ops::RangeInclusive;
use std::time::Duration;

use playcall::Seat;
use playcall::chat::{ChatRules, WordFloor};
use playcall::guides::Speech;
use playcall::hosting::{ChatKeys, GameKeys};

/// So that a small party keeps the low numbers.
const FIRST_GUIDES_SEAT: u8 = 7;

/// A room's settings: its server's where those are set, else its game's.
#[derive(Clone)]
pub(crate) struct RoomSettings {
    pub(crate) kids: bool,
    pub(crate) speech: Speech,
    pub(crate) record: bool,
    pub(crate) seats: u8,
    pub(crate) chat: ChatRules,
    guides: u8,
}

impl RoomSettings {
    pub(super) fn new(game: &GameKeys, server: &GameKeys) -> Result<Self, String> {
        let (kids, record) =
            (server.kids.or(game.kids) == Some(true), server.record.or(game.record) == Some(true));
        let seats = within("seats", server.seats.or(game.seats).unwrap_or(32), 1..=64)?;
        let guides = server.guides.or(game.guides).unwrap_or(u8::from(seats > 1));
        let chat = server.chat.clone().or_else(|| game.chat.clone()).unwrap_or_default();
        Ok(Self {
            kids,
            record,
            seats,
            speech: server.speech.or(game.speech).unwrap_or_default(),
            guides: within("guides", guides, 0..=(seats - 1).min(8))?,
            chat: chat_rules(&chat)
                .map_err(|problem| format!("chat.{problem}"))?
                .kids(kids)
                .record(record),
        })
    }

    pub(crate) fn guide_seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (FIRST_GUIDES_SEAT.min(self.seats - self.guides)..)
            .take(self.guides.into())
            .filter_map(Seat::new)
    }
}

fn chat_rules(keys: &ChatKeys) -> Result<ChatRules, String> {
    let words = WordFloor::new().links(keys.links).swears(keys.swears);
    let words = words.block(&keys.block).map_err(|problem| format!("block: {problem}"))?;
    let words = words.allow(&keys.allow).map_err(|problem| format!("allow: {problem}"))?;
    let mut rules = ChatRules::new().words(words).refuse_when_busy(keys.refuse_when_busy);
    rules = keys.mode.into_iter().fold(rules, ChatRules::mode).ai(keys.ai != Some(false));
    if let Some(length) = keys.length {
        rules = rules.length(within("length", length, 20..=280)?);
    }
    if let Some(slow) = keys.slow_ms {
        rules = rules.slow(Duration::from_millis(within("slow_ms", slow, 0..=120_000)?));
    }
    Ok(keys
        .deadline_ms
        .map(|ms| Duration::from_millis(ms.get()))
        .into_iter()
        .fold(rules, ChatRules::deadline))
}

fn within<N: PartialOrd + std::fmt::Display>(
    key: &str,
    value: N,
    range: RangeInclusive<N>,
) -> Result<N, String> {
    range
        .contains(&value)
        .then_some(value)
        .ok_or_else(|| format!("{key}: must be from {} to {}", range.start(), range.end()))
}
