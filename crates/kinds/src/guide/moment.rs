//! Everything that one guide knows when it thinks.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::vocabulary::{ArgKind, Entry, same};
use super::{Act, Args, Vocabulary};
use crate::Seat;

/// A view is under this many bytes as compact JSON.
pub(super) const VIEW_BYTES: usize = 2048;

/// A player's press of an ask button.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ButtonPress {
    #[serde(rename = "k")]
    pub(super) id: String,
    pub(super) args: Args,
    pub(super) from: Seat,
}

impl ButtonPress {
    /// The ask with this id in `agents.json`, pressed by `from`.
    pub fn new(id: impl Into<String>, from: Seat) -> Self {
        Self { id: id.into(), args: Args::new(), from }
    }

    /// Its id in `agents.json`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its arguments.
    pub fn args(&self) -> &Args {
        &self.args
    }

    /// Who pressed it.
    pub fn seat(&self) -> Seat {
        self.from
    }

    /// Sets one argument.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.args.insert(name.into(), value.into());
        self
    }

    /// Sets all the arguments, as a [`Button`](super::Button) holds them.
    #[must_use]
    pub fn with_args(self, args: Args) -> Self {
        Self { args, ..self }
    }
}

/// What guides may say and hear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Speech {
    /// They are silent.
    Off,
    /// They say the author's lines, and hear only such lines.
    #[default]
    Lines,
    /// They also hear what players type, unless the room is for kids.
    Game,
}

/// Something that a member of the party said.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Heard {
    Line(String, Args),
    Typed(String),
}

/// The facts of one decision of one guide. A [`Crew`](super::Crew) makes them as a room plays, and
/// [`from_value`](Self::from_value) reads one.
#[derive(Clone, Debug)]
pub struct Moment {
    pub(super) vocabulary: Arc<Vocabulary>,
    pub(super) seat: Seat,
    pub(super) view: Value,
    /// Oldest first.
    pub(super) asks: Vec<ButtonPress>,
    pub(super) players: Vec<Seat>,
    pub(super) declined: BTreeSet<Seat>,
    pub(super) quiet: bool,
    pub(super) speech: Speech,
    pub(super) kids: bool,
    pub(super) heard: Vec<(Seat, Heard)>,
    pub(super) new_here: Vec<Seat>,
    pub(super) said: Vec<(String, Args, Duration)>,
    /// How often this guide has thought, which rotates the lines when there are too many to offer.
    pub(super) turns: usize,
}

impl Moment {
    /// An act's line as players would read it, with numbered players and the guide called `me`.
    pub fn line(&self, act: &Act, me: &str) -> Option<String> {
        let player = |seat: Seat| self.players.contains(&seat).then(|| unnamed(seat));
        self.vocabulary.line(act.say.as_ref()?, &act.say_args, me, &self.view, &player)
    }

    /// The goals and lines that can be chosen now, each with the values that its arguments can
    /// take.
    pub fn choices(&self) -> Value {
        let list = |entries: &IndexMap<String, Entry>, text: &str| -> Value {
            let described = |(id, entry): (&String, &Entry)| {
                (id.clone(), json!({text: entry.text, "args": self.takes(entry)}))
            };
            entries.iter().filter(|(_, entry)| self.can_fill(entry)).map(described).collect()
        };
        json!({
            "goals": list(&self.vocabulary.goals, "about"),
            "lines": list(&self.vocabulary.lines, "text"),
        })
    }

    /// The values that each of an entry's arguments can take now.
    pub(super) fn takes(&self, entry: &Entry) -> Value {
        entry.args.iter().map(|(name, kind)| (name, self.values(kind))).collect()
    }

    /// Whether the guide may say a line now.
    pub fn may_speak(&self) -> bool {
        !self.quiet && self.speech != Speech::Off
    }

    /// "No thanks" counts from the moment that it is pressed.
    pub(super) fn has_declined(&self, seat: Seat) -> bool {
        let leaves = |ask: &ButtonPress| {
            ask.from == seat && self.vocabulary.asks.get(&ask.id).is_some_and(|ask| ask.leave)
        };
        self.declined.contains(&seat) || self.asks.iter().any(leaves)
    }

    /// The values that the guide may use now.
    pub(super) fn values(&self, kind: &ArgKind) -> Vec<Value> {
        let welcoming =
            self.players.iter().filter(|seat| **seat != self.seat && !self.has_declined(**seat));
        match kind {
            ArgKind::Player => welcoming.map(|seat| Value::from(*seat)).collect(),
            _ => kind.values(&self.view),
        }
    }

    pub(super) fn allows(&self, kind: &ArgKind, value: &Value) -> bool {
        self.values(kind).iter().any(|allowed| same(allowed, value))
    }

    /// Exactly the declared names, each with a value that may be used.
    pub(super) fn fits(&self, entry: &Entry, args: &Args) -> bool {
        let fits =
            |(name, kind)| args.get::<String>(name).is_some_and(|value| self.allows(kind, value));
        args.len() == entry.args.len() && entry.args.iter().all(fits)
    }

    pub(super) fn can_fill(&self, entry: &Entry) -> bool {
        entry.args.values().all(|kind| !self.values(kind).is_empty())
    }
}

pub(super) fn unnamed(player: Seat) -> String {
    format!("Player {}", player.number() + 1)
}

/// The seats in a view's `party`.
pub(super) fn party(view: &Value) -> Vec<Seat> {
    seats(view["party"].as_array().into_iter().flatten().map(|row| &row["seat"]))
}

/// Each seat once, leaving out what is not a seat.
pub(super) fn seats<'a>(numbers: impl IntoIterator<Item = &'a Value>) -> Vec<Seat> {
    let mut seen = BTreeSet::new();
    numbers.into_iter().filter_map(Seat::from_value).filter(|seat| seen.insert(*seat)).collect()
}
