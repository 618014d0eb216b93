//! How fast the model has been running, for telling the queue what a request will take.

use std::time::{Duration, Instant};

/// The average looks back about this many tokens.
const MEMORY: f64 = 500.0;
/// After this long idle, whatever slowed the machine down has probably passed.
const FORGIVE_AFTER: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Speed(Option<Measured>);

struct Measured {
    seconds_a_token: f64,
    best: f64,
    at: Instant,
}

impl Speed {
    pub(crate) fn note(&mut self, tokens: f64, took: Duration) {
        let (latest, at) = (took.as_secs_f64() / tokens, Instant::now());
        let (before, best) = self.0.as_ref().map_or((latest, latest), |m| (m.rate(), m.best));
        let seconds_a_token = before + (latest - before) * (tokens / MEMORY).min(1.0);
        self.0 = Some(Measured { seconds_a_token, best: best.min(seconds_a_token), at });
    }

    pub(crate) fn estimate(&self, tokens: usize) -> Option<Duration> {
        Duration::try_from_secs_f64(self.0.as_ref()?.rate() * tokens as f64).ok()
    }
}

impl Measured {
    fn rate(&self) -> f64 {
        if self.at.elapsed() > FORGIVE_AFTER { self.best } else { self.seconds_a_token }
    }
}
