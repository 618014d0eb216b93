//! The parts that a game can give its host, made so that a test can look inside and break them.

use std::future::poll_fn;
use std::io;
use std::sync::Arc;
use std::task::{Poll, Waker};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use playcall::Usd;
use playcall::host::{
    Adjustment, AsyncLedger, Bucket, Charge, HistorySink, Host, Ledger, LedgerError, LedgerFuture,
    MemoryLedger,
};
use playcall::provider::{Call, Price, Profile, Provider};

pub fn noon() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(20_000 * 24 * 3600 + 12 * 3600)
}

/// A millionth of a dollar for each token read.
pub fn priced(model: &str) -> Profile {
    Profile::hosted(model).price(Price::per_million(Usd::from_nanos(1_000_000_000), Usd::ZERO))
}

#[derive(Clone)]
pub struct WallClock(pub Arc<Mutex<SystemTime>>);

impl WallClock {
    pub fn at(date: SystemTime) -> Self {
        Self(Arc::new(Mutex::new(date)))
    }

    pub fn pass(&self, time: Duration) {
        *self.0.lock() += time;
    }

    pub fn pumped(&self) -> Host {
        let clock = self.clone();
        Host::pumped(move || *clock.0.lock())
    }
}

/// A provider that keeps each call for the test to finish.
#[derive(Clone)]
pub struct HeldCalls {
    profile: Profile,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl HeldCalls {
    pub fn new(profile: Profile) -> Self {
        Self { profile, calls: Arc::default() }
    }

    pub fn take(&self) -> Vec<Call> {
        std::mem::take(&mut self.calls.lock())
    }
}

impl Provider for HeldCalls {
    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    fn start(&self, call: Call) {
        self.calls.lock().push(call);
    }
}

/// A history sink, and a stream.
#[derive(Clone, Default)]
pub struct Shelf {
    pub bytes: Arc<Mutex<Vec<u8>>>,
    pub is_busy: Arc<Mutex<bool>>,
}

impl Shelf {
    pub fn lines(&self) -> usize {
        self.bytes.lock().iter().filter(|byte| **byte == b'\n').count()
    }
}

impl HistorySink for Shelf {
    fn append(&mut self, lines: &[&str]) -> io::Result<()> {
        if *self.is_busy.lock() {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        lines.iter().try_for_each(|line| io::Write::write_fmt(self, format_args!("{line}\n")))
    }
}

impl io::Write for Shelf {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum LedgerMood {
    #[default]
    Prompt,
    /// It answers only once its mood changes.
    Silent,
    Down,
}

/// A ledger that engines can share, as processes share a real one.
#[derive(Clone, Default)]
pub struct SharedLedger {
    counters: Arc<Mutex<MemoryLedger>>,
    mood: Arc<Mutex<(LedgerMood, Option<Waker>)>>,
}

impl SharedLedger {
    /// Another process's way to the same counters, with a mood of its own.
    pub fn reconnect(&self) -> Self {
        Self { counters: self.counters.clone(), mood: Arc::default() }
    }

    pub fn set(&self, mood: LedgerMood) {
        let (_, waiting) = std::mem::replace(&mut *self.mood.lock(), (mood, None));
        if let Some(engine) = waiting {
            engine.wake();
        }
    }

    pub fn empty(&self) {
        *self.counters.lock() = MemoryLedger::default();
    }

    fn when_able<'a, T>(
        &'a self,
        work: impl FnOnce(&mut MemoryLedger) -> Result<T, LedgerError> + Send + 'a,
    ) -> LedgerFuture<'a, T> {
        let able = poll_fn(|context| match &mut *self.mood.lock() {
            (LedgerMood::Prompt, _) => Poll::Ready(Ok(())),
            (LedgerMood::Down, _) => Poll::Ready(Err(LedgerError("it is down".to_owned()))),
            (LedgerMood::Silent, waiting) => {
                *waiting = Some(context.waker().clone());
                Poll::Pending
            }
        });
        Box::pin(async move { able.await.and_then(|()| work(&mut self.counters.lock())) })
    }
}

impl AsyncLedger for SharedLedger {
    fn reserve<'a>(
        &'a mut self,
        charges: &'a [Charge],
        wait: Duration,
    ) -> LedgerFuture<'a, Option<Vec<u64>>> {
        self.when_able(move |counters| counters.reserve(charges, wait))
    }

    fn adjust<'a>(&'a mut self, changes: &'a [Adjustment], wait: Duration) -> LedgerFuture<'a, ()> {
        self.when_able(move |counters| counters.adjust(changes, wait))
    }

    fn read<'a>(
        &'a mut self,
        bucket: &'a Bucket,
        wait: Duration,
    ) -> LedgerFuture<'a, Vec<(u64, u64)>> {
        self.when_able(move |counters| counters.read(bucket, wait))
    }
}
