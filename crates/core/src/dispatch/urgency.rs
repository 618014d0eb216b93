//! Rations strangers' urgent asks, which would otherwise let one of them hold up everybody else.

use std::time::Duration;

use hashlink::LruCache;

use crate::origin::ScopeInfo;
use crate::rules::Priority;

const AT_ONCE: u32 = 4;
const ONE_MORE_EVERY: Duration = Duration::from_secs(2);
const CLIENTS_KEPT: usize = 4096;

/// When each client's ration will be whole again.
pub(super) struct Urgency(LruCache<u64, Duration>);

impl Urgency {
    pub(super) fn new() -> Self {
        Self(LruCache::new(CLIENTS_KEPT))
    }

    /// Past its ration, a client's urgent ask waits its fair turn like any other.
    pub(super) fn grant(&mut self, wanted: Priority, scope: &ScopeInfo, now: Duration) -> Priority {
        if wanted != Priority::Urgent || scope.client.is_none() {
            return wanted;
        }
        let whole_at = self.0.get(&scope.party()).map_or(now, |at| now.max(*at)) + ONE_MORE_EVERY;
        if whole_at > now + ONE_MORE_EVERY * AT_ONCE {
            return Priority::Normal;
        }
        self.0.insert(scope.party(), whole_at);
        Priority::Urgent
    }
}
