//! Caps on how many of something each address holds.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::http::Address;

type Held = Arc<Mutex<HashMap<Address, usize>>>;

pub(crate) struct Quota {
    pub(crate) limit: usize,
    held: Held,
}

/// Gives its place back when dropped.
pub(crate) struct Permit {
    pub(crate) address: Address,
    held: Held,
}

impl Quota {
    pub(crate) fn new(limit: usize) -> Self {
        Self { limit, held: Held::default() }
    }

    pub(crate) fn take(&self, address: Address) -> Option<Permit> {
        let mut held = self.held.lock();
        let count = held.get(&address).map_or(1, |count| count + 1);
        (count <= self.limit).then(|| {
            held.insert(address, count);
            Permit { address, held: self.held.clone() }
        })
    }

    pub(crate) fn total(&self) -> usize {
        self.held.lock().values().sum()
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut held = self.held.lock();
        if let Some(left @ 1..) = held.remove(&self.address).map(|count| count - 1) {
            held.insert(self.address, left);
        }
    }
}
