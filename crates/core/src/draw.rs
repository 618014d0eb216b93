//! Seeded draws that are the same on every platform and in every release.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_64;

use crate::origin::ScopeInfo;

/// What a draw is for. Each purpose has its own stream, so switching one on never moves another.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Sample = 0,
    Shuffle = 1,
    Audit = 2,
}

/// The draws for one question of one ask. They depend on nothing that happens at run time.
pub(crate) struct Draws(ChaCha8Rng);

impl Draws {
    pub(crate) fn new(
        scope: &ScopeInfo,
        ask_number: u64,
        question: &str,
        purpose: Purpose,
    ) -> Self {
        let ask_number = ask_number - scope.asked_before;
        let words =
            [scope.seed, xxh3_64(scope.name.as_bytes()), ask_number, xxh3_64(question.as_bytes())];
        let mut key = [0; 32];
        key.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(purpose as u64);
        Self(generator)
    }

    /// A number from 0 up to, but not including, 1.
    pub(crate) fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    // Written out because `rand` may change its shuffle between versions, which would change runs.
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.unit() * (last + 1) as f64) as usize);
        }
    }
}
