//! Bounds a channel by the bytes in it, since one request may be a thousand times another.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const LIMIT: usize = 8 * 1024 * 1024;
/// Roughly what any item costs beside its request.
const OVERHEAD: usize = 1024;

#[derive(Default)]
pub(crate) struct ByteBudget(Arc<AtomicUsize>);

/// Gives its bytes back when dropped.
pub(crate) struct Permit {
    used: Arc<AtomicUsize>,
    bytes: usize,
}

impl ByteBudget {
    pub(crate) fn take(&self, bytes: usize) -> Option<Permit> {
        let permit = Permit { used: self.0.clone(), bytes: bytes + OVERHEAD };
        (self.0.fetch_add(permit.bytes, Ordering::Relaxed) < LIMIT).then_some(permit)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
