//! The ledger that a fleet shares, on Redis or Valkey. Each change is one atomic script.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use playcall_core::guard::{Adjustment, Bucket, Charge, Ledger, LedgerError};
use redis::{Client, Connection, RedisError, RedisResult, Script};

/// The version of the keys' layout is in their names.
const KEY_PREFIX: &str = "{playcall}:v1:";
/// A connection idle for longer is replaced, since servers and firewalls close such ones.
const FRESH_FOR: Duration = Duration::from_secs(20);
/// A socket takes no timeout of zero.
const SHORTEST_TIMEOUT: Duration = Duration::from_millis(1);
const PAUSE_WHILE_LOADING: Duration = Duration::from_millis(20);
const NO_CLUSTER: &str =
    "it is a node of a Redis Cluster, which is not supported; name a single Redis or Valkey server";

/// A ledger on a server, which is connected to on first use and again after any error.
pub struct RedisLedger {
    client: Client,
    connection: Option<(Connection, Instant)>,
    reserve: Script,
    adjust: Script,
}

impl RedisLedger {
    /// The ledger at a `redis://` or `rediss://` URL.
    pub fn new(url: &str) -> Result<Self, LedgerError> {
        playcall_tls::install_cryptography();
        // The URL may hold a password, so it is not repeated.
        let unreadable = |_| LedgerError("not a URL like redis://HOST:PORT".to_owned());
        Ok(Self {
            client: Client::open(url).map_err(unreadable)?,
            connection: None,
            reserve: Script::new(include_str!("reserve.lua")),
            adjust: Script::new(include_str!("adjust.lua")),
        })
    }

    /// `work` is never tried twice, since a script whose reply was lost may have run.
    fn run<T>(
        &mut self,
        wait: Duration,
        work: impl FnOnce(&Self, &mut Connection) -> RedisResult<T>,
    ) -> Result<T, LedgerError> {
        let started = Instant::now();
        let left = || wait.saturating_sub(started.elapsed()).max(SHORTEST_TIMEOUT);
        let attempt = || {
            let mut connection = self.live_connection(&left)?;
            set_timeouts(&connection, left())?;
            let done = work(self, &mut connection)?;
            self.connection = Some((connection, Instant::now()));
            Ok(done)
        };
        attempt().map_err(|error: RedisError| {
            let cause = match error.code() {
                Some("MOVED" | "ASK" | "CLUSTERDOWN") => NO_CLUSTER.to_owned(),
                _ if error.is_timeout() => "no answer in time".to_owned(),
                _ => error.to_string(),
            };
            LedgerError(format!("Redis at {}: {cause}", self.client.get_connection_info().addr()))
        })
    }

    /// A connection that has just answered, since the server may have restarted under the last.
    fn live_connection(&mut self, left: &impl Fn() -> Duration) -> RedisResult<Connection> {
        if let Some((mut connection, used)) = self.connection.take()
            && used.elapsed() < FRESH_FOR
            && ping(&mut connection, left() / 2).is_ok()
        {
            return Ok(connection);
        }
        let mut connection = self.client.get_connection_with_timeout(left())?;
        loop {
            match ping(&mut connection, left()) {
                // A server listens a moment before it has read its log.
                Err(error) if error.code() == Some("LOADING") && left() > PAUSE_WHILE_LOADING => {
                    thread::sleep(PAUSE_WHILE_LOADING);
                }
                answer => return answer.map(|()| connection),
            }
        }
    }
}

/// A refusal, as from a user who may not ping, still shows that the connection is alive.
fn ping(connection: &mut Connection, timeout: Duration) -> RedisResult<()> {
    set_timeouts(connection, timeout)?;
    match redis::cmd("PING").exec(connection) {
        Err(error) if error.code() == Some("NOPERM") => Ok(()),
        answer => answer,
    }
}

fn set_timeouts(connection: &Connection, timeout: Duration) -> RedisResult<()> {
    connection.set_write_timeout(Some(timeout))?;
    connection.set_read_timeout(Some(timeout))
}

fn key(bucket: &str) -> String {
    format!("{KEY_PREFIX}{bucket}")
}

impl Ledger for RedisLedger {
    fn reserve(
        &mut self,
        charges: &[Charge],
        wait: Duration,
    ) -> Result<Option<Vec<u64>>, LedgerError> {
        self.run(wait, |ledger, connection| {
            let mut script = ledger.reserve.prepare_invoke();
            for Charge { bucket, amount, limit } in charges {
                let Bucket { name, slot, counts_from, keep_from } = bucket;
                script.key(key(name)).arg((slot, counts_from, keep_from, amount, limit));
            }
            script.invoke(connection)
        })
    }

    fn adjust(&mut self, adjustments: &[Adjustment], wait: Duration) -> Result<(), LedgerError> {
        self.run(wait, |ledger, connection| {
            let mut script = ledger.adjust.prepare_invoke();
            for Adjustment { bucket, slot, change } in adjustments {
                script.key(key(bucket)).arg((slot, change));
            }
            script.invoke(connection)
        })
    }

    fn read(&mut self, bucket: &Bucket, wait: Duration) -> Result<Vec<(u64, u64)>, LedgerError> {
        let mut slots: BTreeMap<u64, u64> = self.run(wait, |_, connection| {
            redis::cmd("HGETALL").arg(key(&bucket.name)).query(connection)
        })?;
        Ok(slots.split_off(&bucket.counts_from).into_iter().collect())
    }
}
