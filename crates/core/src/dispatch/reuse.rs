//! Replies remembered so that the same request can be answered again for free.

use std::sync::Arc;

use hashlink::LruCache;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::ask::Answered;
use crate::decision::Use;
use crate::message::{Moment, ScopeInfo};
use crate::request::ModelRequest;

const REPLIES_KEPT: usize = 4096;

/// Equal for asks of one scope that a model could not tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key(Use, u128);

impl Key {
    pub(super) fn of(scope: &ScopeInfo, used_for: Use, request: &ModelRequest) -> Self {
        let body = serde_json::to_vec(request).unwrap_or_default();
        Self(used_for, xxh3_128_with_seed(&body, scope.id))
    }

    /// A fraction that differs between requests, so that their retries do not come all at once.
    pub(super) fn jitter(self) -> f64 {
        f64::from(self.1 as u8) / 256.0
    }
}

pub(super) struct Reuse(LruCache<Key, (Moment, Arc<Answered>)>);

impl Reuse {
    pub(super) fn new() -> Self {
        Self(LruCache::new(REPLIES_KEPT))
    }

    /// The window runs from the frame of the ask, since that is the game that the model saw.
    pub(super) fn remember(&mut self, key: Key, asked: Moment, answered: Arc<Answered>) {
        self.0.insert(key, (asked, answered));
    }

    pub(super) fn recall(&mut self, key: Key, now: Moment, frames: u64) -> Option<Arc<Answered>> {
        let (asked, answered) = self.0.get(&key)?;
        let age = now.frame.checked_sub(asked.frame).filter(|_| now.epoch == asked.epoch)?;
        (frames > 0 && age <= frames).then(|| answered.clone())
    }
}
