//! Replies remembered so that the same request can be answered again for free.

use std::collections::BTreeSet;
use std::sync::Arc;

use hashlink::LruCache;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::ask::Answered;
use crate::decision::Use;
use crate::message::{Moment, Origin, ScopeInfo};
use crate::request::{Identities, ModelRequest, Questions};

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

/// What an ask's reply is remembered and looked up under.
#[derive(Clone, Debug)]
pub(super) struct Memo {
    key: Key,
    /// The window runs from the frame of the ask, since that is the game that the model saw.
    asked: Moment,
    identities: Option<Identities>,
}

impl Memo {
    pub(super) fn new(mut key: Key, origin: &Origin, identities: Option<Identities>) -> Self {
        if let Some(Identities { question, options }) = &identities {
            let set: BTreeSet<_> = options.iter().map(|(_, identity)| identity).collect();
            let named = serde_json::to_vec(&(origin.kind, question, set)).unwrap_or_default();
            key.1 = xxh3_128_with_seed(&named, origin.scope.id);
        }
        Self { key, asked: origin.moment, identities }
    }
}

pub(super) struct Reuse(LruCache<Key, (Memo, Arc<Answered>)>);

impl Reuse {
    pub(super) fn new() -> Self {
        Self(LruCache::new(REPLIES_KEPT))
    }

    pub(super) fn remember(&mut self, memo: Memo, answered: Arc<Answered>) {
        self.0.insert(memo.key, (memo, answered));
    }

    pub(super) fn recall(
        &mut self,
        now: &Memo,
        frames: u64,
        asked: &Questions,
    ) -> Option<Arc<Answered>> {
        let (then, answered) = self.0.get(&now.key)?;
        let age = now.asked.frame.checked_sub(then.asked.frame)?;
        if age > frames || now.asked.epoch != then.asked.epoch {
            return None;
        }
        let Some((before, after)) = then.identities.as_ref().zip(now.identities.as_ref()) else {
            return Some(answered.clone());
        };
        let mut answers = answered.answers.clone();
        relabel(answers.get_mut(&after.question)?, before, after);
        Some(Arc::new(Answered::new(
            answered.source.clone(),
            answered.model.clone(),
            asked,
            answers,
            None,
        )))
    }
}

/// Moves an answer from the ids that its options had to the ids that they have now.
fn relabel(answer: &mut Value, before: &Identities, after: &Identities) {
    let new_id = |old_id: &str| {
        let (_, identity) = before.options.iter().find(|(id, _)| id == old_id)?;
        after.options.iter().find(|(_, same)| same == identity).map(|(id, _)| id.clone())
    };
    let given = answer["probabilities"].as_object().into_iter().flatten();
    let probabilities: Value = given.filter_map(|(id, p)| Some((new_id(id)?, p.clone()))).collect();
    *answer = json!({
        "choice": answer["choice"].as_str().and_then(new_id),
        "probabilities": probabilities,
    });
}
