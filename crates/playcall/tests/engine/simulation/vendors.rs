//! Providers whose mood changes every few minutes, and what they bill.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use playcall::provider::{Call, Failure, Profile, Provider, Reply, Usage};
use playcall::{SimulatedModel, Status, Usd, json};
use rand::prelude::*;

use super::game::LONGEST_DEADLINE;
use crate::support::*;

const DAY_SECONDS: u64 = 24 * 3600;
/// What the provider with no price states for each call.
const STATED_NANOS: u64 = 450_000;

#[derive(Clone)]
pub struct Bill {
    /// In true time, which no clock's jump changes.
    pub at: Duration,
    /// The wall clock's day, unless the call may have been reserved on the day before.
    pub day: Option<u64>,
    pub run: u64,
    pub nanos: u64,
}

/// Where a world stands.
#[derive(Clone, Copy)]
pub struct Now {
    pub true_time: Duration,
    pub wall_clock: SystemTime,
    pub run: u64,
    /// On a simulated host, the true time at which the engine's own clock was at zero. Such an
    /// engine starts calls between the game's frames.
    pub simulated_since: Option<Duration>,
    /// Until the provider with no price has been heard, every provider behaves.
    pub is_calm: bool,
}

#[derive(Clone)]
pub struct Vendors {
    seed: u64,
    pub now: Arc<Mutex<Now>>,
    bills: Arc<Mutex<Vec<Bill>>>,
}

/// It is sometimes not there at all, and sometimes drops a call without a word.
pub struct Vendor {
    vendors: Vendors,
    number: u64,
    model: SimulatedModel,
}

impl Vendors {
    pub fn new(seed: u64, now: Now) -> Self {
        Self { seed, now: Arc::new(Mutex::new(now)), bills: Arc::default() }
    }

    pub fn bills(&self) -> Vec<Bill> {
        self.bills.lock().clone()
    }

    fn mood(&self, vendor: u64) -> u8 {
        let now = *self.now.lock();
        let spell = now.true_time.as_secs() / 200;
        let mood = StdRng::seed_from_u64(self.seed << 32 ^ spell << 4 ^ vendor).random_range(0..16);
        if now.is_calm { u8::MAX } else { mood }
    }

    fn bill(&self, call: &Call, nanos: u64) {
        let now = *self.now.lock();
        let at = now.simulated_since.map_or(now.true_time, |since| since + call.started());
        let wall_clock = now.wall_clock.duration_since(SystemTime::UNIX_EPOCH).unwrap();
        let seconds = (wall_clock + at - now.true_time).as_secs();
        let is_near_midnight = seconds % DAY_SECONDS <= LONGEST_DEADLINE.as_secs();
        let day = (!is_near_midnight).then_some(seconds / DAY_SECONDS);
        self.bills.lock().push(Bill { at, day, run: now.run, nanos });
    }

    pub fn vendor(&self, number: u64, profile: Profile) -> Vendor {
        let (vendors, has_price) = (self.clone(), profile.paid().is_some());
        let mut dice = StdRng::seed_from_u64(self.seed ^ self.now.lock().run << 40 ^ number << 60);
        let model = SimulatedModel::scripted(move |call| {
            let tokens = dice.random_range(300..=500);
            let reply = |answers| match has_price {
                true => Ok(Reply::new(answers).usage(Usage::new(tokens, 0))),
                false => Ok(Reply::new(answers).cost(Usd::from_nanos(STATED_NANOS))),
            };
            let lie = json!({"lair": {"choice": "z", "probabilities": {"a": -1, "z": 2}}});
            let (delay, is_billed, ending) = match vendors.mood(number) {
                0 | 1 => (dice.random_range(1000..12_000), true, reply(chances(0.2, 0.3, 0.5))),
                2 => (50, true, reply(lie)),
                3 => (50, true, Ok(Reply::new(chances(0.0, 0.0, 0.0)))),
                4 => (u32::MAX.into(), true, Err(Failure::timed_out())),
                5 => (20, false, Err(Failure::out_of_credit("no credit"))),
                6 => (20, true, Err(Failure::lost("hung up"))),
                7 => (20, false, Err(Failure::transient("overloaded").retry_after(ms(1500)))),
                _ => {
                    let answers = chances(dice.random(), dice.random(), dice.random());
                    (dice.random_range(20..900), true, reply(answers))
                }
            };
            let nanos = if has_price { tokens * 1000 } else { STATED_NANOS };
            vendors.bill(call, if is_billed { nanos } else { 0 });
            (ms(delay), ending)
        });
        Vendor { vendors: self.clone(), number, model: model.with_profile(profile) }
    }
}

impl Provider for Vendor {
    fn profile(&self) -> Profile {
        self.model.profile()
    }

    fn status(&self) -> Status {
        match self.vendors.mood(self.number) {
            8 => Status::Unavailable("it has gone".to_owned()),
            _ => Status::Ready,
        }
    }

    fn start(&self, call: Call) {
        match self.vendors.mood(self.number) {
            9 => self.vendors.bill(&call, 300_000),
            _ => self.model.start(call),
        }
    }

    fn advance(&self, now: Duration) -> Option<Duration> {
        self.model.advance(now)
    }
}
