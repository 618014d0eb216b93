//! Keeps one stranger from using up what all of a server's rooms share.
//!
//! These tallies are one process's, as its rooms are. The ledger still holds the whole.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use super::{Bill, Guards, Unit};
use crate::cost::Cost;
use crate::reason::{Refusal, Why};
use crate::uses::Use;

const MINUTE: Duration = Duration::from_secs(60);
const DAY_SECONDS: u64 = 24 * 60 * 60;
const MONEY: [Unit; 2] = [Unit::Usd, Unit::Neurons];

/// A client, or one of its rooms. Chat has a rate and a day of its own, so it counts apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Client { name: String, chat: bool },
    Room { game: Option<String>, name: String, chat: bool },
}

impl Holder {
    /// Nobody, for the owner's own asks.
    pub(super) fn of(Bill { scope, used_for, .. }: &Bill) -> Vec<Self> {
        let chat = *used_for == Use::Chat;
        let both = |client: &String| {
            let room = Self::Room { game: scope.game.clone(), name: scope.name.clone(), chat };
            [Self::Client { name: client.clone(), chat }, room]
        };
        scope.client.iter().flat_map(both).collect()
    }

    /// For this many asks of its own in the last minute, it leaves one to the others.
    fn asks_per_one_left(&self) -> u64 {
        match self {
            Self::Client { .. } => 2,
            Self::Room { .. } => 4,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Clients {
    last_minute: VecDeque<(Duration, Holder)>,
    asks: HashMap<Holder, u64>,
    day: u64,
    spent: HashMap<Holder, [u64; MONEY.len()]>,
}

impl Clients {
    pub(super) fn set_time(&mut self, running: Duration, utc: Duration) {
        while let Some((_, holder)) =
            self.last_minute.pop_front_if(|(at, _)| *at + MINUTE <= running)
        {
            if let Some(left @ 1..) = self.asks.remove(&holder).map(|asks| asks - 1) {
                self.asks.insert(holder, left);
            }
        }
        if utc.as_secs() / DAY_SECONDS > self.day {
            (self.day, self.spent) = (utc.as_secs() / DAY_SECONDS, HashMap::new());
        }
    }

    /// How much of the rate guard these holders must leave free. It grows with their own use, so
    /// a flood stops short of the limit and a quiet room always finds space.
    pub(super) fn headroom(&self, holders: &[Holder]) -> u64 {
        holders
            .iter()
            .filter_map(|holder| Some(self.asks.get(holder)? / holder.asks_per_one_left()))
            .sum()
    }

    /// Refuses a holder that has had its share of the day.
    pub(super) fn check_day(
        &self,
        holders: &[Holder],
        guards: &Guards,
        utc: Duration,
    ) -> Result<(), Refusal> {
        for (holder, spent) in holders.iter().filter_map(|holder| self.spent.get_key_value(holder))
        {
            let (key, share, chat) = match holder {
                Holder::Client { chat, .. } => ("address_share", guards.address_share, *chat),
                Holder::Room { chat, .. } => ("room_share", guards.room_share, *chat),
            };
            let mut limits = spent.iter().zip(guards.day(chat));
            if limits.any(|(spent, day)| *spent > 0 && *spent >= share.of(day)) {
                let wait = Duration::from_secs((self.day + 1) * DAY_SECONDS).saturating_sub(utc);
                let message = format!(
                    "guard {key}: this share of the day is used; it clears in {}",
                    crate::time::spoken(wait)
                );
                return Err(Refusal::throttled(Why::Budget, message, Some(wait)));
            }
        }
        Ok(())
    }

    pub(super) fn admit(&mut self, holders: &[Holder], bound: Cost, running: Duration) {
        for holder in holders {
            self.last_minute.push_back((running, holder.clone()));
            *self.asks.entry(holder.clone()).or_default() += 1;
        }
        self.replace(holders, Cost::default(), bound);
    }

    pub(super) fn replace(&mut self, holders: &[Holder], counted: Cost, actual: Cost) {
        for holder in holders {
            for (spent, unit) in self.spent.entry(holder.clone()).or_default().iter_mut().zip(MONEY)
            {
                let [counted, actual] =
                    [counted, actual].map(|cost| unit.amount(cost).unwrap_or(0));
                *spent = spent.saturating_sub(counted).saturating_add(actual);
            }
        }
    }
}
