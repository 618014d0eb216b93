use glam::Vec2;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Dice(ChaCha8Rng);

impl Dice {
    /// Each dive of a run has its own stream.
    pub fn new(seed: u64, dive: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(dive);
        Self(generator)
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    /// A point up to `reach` from `centre` on each axis.
    pub(super) fn around(&mut self, centre: Vec2, reach: f32) -> Vec2 {
        let mut offset = || (self.below(2001) as f32 / 1000.0 - 1.0) * reach;
        centre + Vec2::new(offset(), offset())
    }
}
