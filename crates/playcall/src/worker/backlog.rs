//! Bounds a channel by the bytes in it, since one request may be a thousand times another.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const MIB: u64 = 1024 * 1024;
/// From here a waiting call pauses, so that the limit is never reached.
const CROWDED: u64 = 2 * MIB;
const LIMIT: u64 = 8 * MIB;
/// For a waiting call's records, which get this far only if their sink has stopped taking them.
const LAST_LIMIT: u64 = 64 * MIB;
/// Roughly what any item costs beside its request.
const OVERHEAD: u64 = 1024;

#[derive(Default)]
pub(crate) struct Backlog(Arc<Counts>);

#[derive(Default)]
struct Counts {
    held: AtomicU64,
    /// In all, so far.
    released: AtomicU64,
    /// One more than `released` was, when a waiting call last gave up on it.
    stalled_at: AtomicU64,
}

/// Gives its bytes back when dropped.
pub(crate) struct Permit {
    counts: Arc<Counts>,
    bytes: u64,
}

impl Backlog {
    pub(crate) fn take(&self, bytes: usize) -> Option<Permit> {
        self.take_below(LIMIT, bytes)
    }

    pub(super) fn take_for_a_waiting_call(&self, bytes: usize) -> Option<Permit> {
        self.take_below(LAST_LIMIT, bytes)
    }

    fn take_below(&self, limit: u64, bytes: usize) -> Option<Permit> {
        let bytes = bytes as u64 + OVERHEAD;
        if self.0.held.fetch_add(bytes, Relaxed) >= limit {
            self.0.held.fetch_sub(bytes, Relaxed);
            return None;
        }
        Some(Permit { counts: self.0.clone(), bytes })
    }

    /// Whether a waiting call should pause for it. One that has stalled is not worth waiting for,
    /// until it moves again.
    pub(crate) fn is_crowded(&self) -> bool {
        self.0.held.load(Relaxed) > CROWDED && self.0.stalled_at.load(Relaxed) <= self.released()
    }

    /// The bytes that have left it so far.
    pub(crate) fn released(&self) -> u64 {
        self.0.released.load(Relaxed)
    }

    pub(crate) fn note_stalled(&self) {
        self.0.stalled_at.store(self.released() + 1, Relaxed);
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.counts.held.fetch_sub(self.bytes, Relaxed);
        self.counts.released.fetch_add(self.bytes, Relaxed);
    }
}
