//! Three sets of seeds that share none, all below 2³¹ so that any language can hold them.

use xxhash_rust::xxh3::xxh3_64_with_seed;

const ALL: u64 = 1 << 31;

#[derive(Clone, Copy)]
pub(super) enum Set {
    Learning,
    Choosing,
    Claim,
}

pub(super) struct Seeds {
    key: u64,
    taken: [u64; 3],
}

impl Seeds {
    /// `from` is the file that a practice goes on from, so that it does not replay that one's seeds.
    pub(super) fn new(seed: u64, from: &[u8]) -> Self {
        Self { key: xxh3_64_with_seed(from, seed) % ALL, taken: [0; 3] }
    }

    /// The next so many of a set.
    pub(super) fn take(&mut self, set: Set, count: usize) -> Vec<u64> {
        let (start, size) = match set {
            Set::Learning => (0, ALL / 2),
            Set::Choosing => (ALL / 2, ALL / 4),
            Set::Claim => (ALL / 4 * 3, ALL / 4),
        };
        let first = self.taken[set as usize];
        self.taken[set as usize] += count as u64;
        (first..).take(count).map(|nth| scrambled((start + nth % size) ^ self.key)).collect()
    }
}

/// Each step can be undone, so no two numbers give one seed. It is for games whose generators make
/// similar worlds from seeds that are near each other.
fn scrambled(mut number: u64) -> u64 {
    for odd in [0x2c1b_3c6d, 0x297a_2d39] {
        number = number * odd % ALL;
        number ^= number >> 15;
    }
    number
}
