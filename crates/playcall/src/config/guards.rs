//! The `[guards]` table, and the ledger that it names.

use std::collections::BTreeMap;
use std::time::Duration;

use playcall_core::decision::Use;
use playcall_core::guard::{
    Adjustment, AsyncLedger, Bucket, Charge, Guards, Ledger, LedgerError, Share,
};
use playcall_core::money::Usd;
use serde::Deserialize;

use super::Config;
use super::file::Dollars;
use crate::Error;
use crate::worker::BlockingLedger;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GuardKeys {
    asks_per_minute: Option<u64>,
    usd_per_hour: Option<Dollars>,
    usd_per_day: Option<Dollars>,
    neurons_per_day: Option<u64>,
    usd_per_run: Option<Dollars>,
    ledger: Option<RedisUrl>,
    chat: ChatKeys,
    shares: BTreeMap<Use, Share>,
    address_share: Option<Share>,
    room_share: Option<Share>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ChatKeys {
    asks_per_minute: Option<u64>,
    usd_per_day: Option<Dollars>,
    neurons_per_day: Option<u64>,
}

/// It may hold a password, so it is never shown.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct RedisUrl(#[cfg_attr(not(feature = "redis"), expect(dead_code))] String);

impl TryFrom<String> for RedisUrl {
    type Error = &'static str;

    fn try_from(url: String) -> Result<Self, Self::Error> {
        let is_redis = url.starts_with("redis://") || url.starts_with("rediss://");
        is_redis
            .then_some(Self(url))
            .ok_or("must be a redis:// or rediss:// URL; leave it out for SQLite in PLAYCALL_HOME")
    }
}

impl std::fmt::Debug for RedisUrl {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("redis://…")
    }
}

impl GuardKeys {
    pub(super) fn set_ledger(&mut self, url: String) -> Result<(), &'static str> {
        self.ledger = Some(url.try_into()?);
        Ok(())
    }
}

impl Config {
    pub(crate) fn guards(&self) -> Guards {
        let (keys, chat) = (&self.keys.guards, &self.keys.guards.chat);
        let usd = |given: Option<Dollars>, cents: u64| {
            given.map_or(Usd::from_nanos(cents * 10_000_000), |d| d.0)
        };
        let asks_per_minute = keys.asks_per_minute.unwrap_or(60);
        let games = self.keys.games.iter();
        Guards {
            asks_per_minute,
            usd_per_hour: usd(keys.usd_per_hour, 25),
            usd_per_day: usd(keys.usd_per_day, 100),
            neurons_per_day: keys.neurons_per_day.unwrap_or(8000),
            usd_per_run: keys.usd_per_run.map(|dollars| dollars.0),
            chat_asks_per_minute: chat.asks_per_minute.unwrap_or(asks_per_minute),
            chat_usd_per_day: usd(chat.usd_per_day, 25),
            chat_neurons_per_day: chat.neurons_per_day.unwrap_or(2000),
            use_shares: keys.shares.clone(),
            address_share: keys.address_share.unwrap_or(Share::percent(50)),
            room_share: keys.room_share.unwrap_or(Share::percent(25)),
            game_shares: games
                .filter_map(|(name, game)| Some((name.clone(), game.share?)))
                .collect(),
        }
    }

    /// The ledger, not yet opened.
    pub(crate) fn ledger(&self) -> Result<Box<dyn AsyncLedger>, Error> {
        let bad_ledger = |problem: &str| Error::Config(format!("guards.ledger: {problem}"));
        let no_ledger = |cause| Box::new(BlockingLedger(NoLedger(cause)));
        Ok(match (&self.keys.guards.ledger, &self.home) {
            (Some(_), _) if self.is_shipped() => {
                return Err(bad_ledger("the shipped preset uses no network"));
            }
            #[cfg(feature = "redis")]
            (Some(url), _) => {
                let ledger = playcall_store::ledger::RedisLedger::new(&url.0);
                Box::new(BlockingLedger(ledger.map_err(|problem| bad_ledger(&problem.0))?))
            }
            #[cfg(not(feature = "redis"))]
            (Some(_), _) => return Err(bad_ledger("this build lacks playcall's `redis` feature")),
            #[cfg(feature = "sqlite")]
            (None, Some(home)) => {
                let path = home.join("ledger.sqlite");
                Box::new(BlockingLedger(playcall_store::ledger::SqliteLedger::new(path)))
            }
            #[cfg(not(feature = "sqlite"))]
            (None, Some(_)) => no_ledger("this build lacks playcall's `sqlite` feature"),
            (None, None) => no_ledger(
                "it has no home; set PLAYCALL_HOME, call Config::home, or give the host one",
            ),
        })
    }
}

/// Stands where a ledger cannot be had, so that nothing is spent.
struct NoLedger(&'static str);

impl Ledger for NoLedger {
    fn reserve(&mut self, _: &[Charge], _: Duration) -> Result<Option<Vec<u64>>, LedgerError> {
        Err(LedgerError(self.0.to_owned()))
    }

    fn adjust(&mut self, _: &[Adjustment], _: Duration) -> Result<(), LedgerError> {
        Err(LedgerError(self.0.to_owned()))
    }

    fn read(&mut self, _: &Bucket, _: Duration) -> Result<Vec<(u64, u64)>, LedgerError> {
        Err(LedgerError(self.0.to_owned()))
    }
}
