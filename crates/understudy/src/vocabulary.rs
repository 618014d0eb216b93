//! The words that an understudy has met in each text field that it relies on.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::features::{Fold, OPTION, Sink, Spelled, Subject, walk, words};

/// A field is relied on if its words account for this share of what was learned.
const LEAST_SHARE: f64 = 0.01;
/// Of one field. The commonest are kept.
const MOST_WORDS: usize = 2048;

/// The hashes of words, by the hash of their field's name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Vocabulary(BTreeMap<u64, BTreeSet<u32>>);

struct Field {
    name: Rc<str>,
    counts: HashMap<u32, usize>,
}

/// The text fields of some examples, with how often each word was met there.
#[derive(Default)]
pub(crate) struct Fields(BTreeMap<u64, Field>);

impl Fields {
    /// Whether a feature of this name could depend on a text's words.
    pub(crate) fn may_be_read_by(feature: &str) -> bool {
        feature.contains(['=', '~', '@'])
    }

    pub(crate) fn count(&mut self, subject: &Subject) {
        walk(subject, self);
    }
}

impl Vocabulary {
    /// `shares` has each feature's name, and its share of what was learned.
    pub(crate) fn of(fields: Fields, shares: &[(&str, f64)]) -> Self {
        let mut known = BTreeMap::new();
        for (hash, field) in fields.0 {
            let its_features = shares.iter().filter(|(feature, _)| field.is_read_by(feature));
            if its_features.map(|(_, share)| share).sum::<f64>() >= LEAST_SHARE {
                let mut counts = Vec::from_iter(field.counts);
                counts.sort_unstable_by_key(|(word, count)| (Reverse(*count), *word));
                known.insert(hash, counts.iter().take(MOST_WORDS).map(|(word, _)| *word).collect());
            }
        }
        Self(known)
    }

    /// Whether the field is relied on, and the text has words, but none that were met there.
    pub(crate) fn is_strange(&self, field: u64, text: &str) -> bool {
        let Some(known) = self.0.get(&field) else { return false };
        let mut words = words(text).peekable();
        words.peek().is_some() && !words.any(|word| known.contains(&hash(&word)))
    }
}

impl Field {
    /// Whether a feature depends on which words this field has.
    fn is_read_by(&self, feature: &str) -> bool {
        if let Some(rest) = feature.strip_prefix(&*self.name) {
            return rest.starts_with(['=', '~']) && !rest.contains('#') && !rest.ends_with(OPTION);
        }
        // As `units@troll.at:least` depends on `units.*.kind`.
        let Some((list, label)) = feature.split_once('@') else { return false };
        let word = words(label.split('.').next().unwrap_or(label)).next();
        self.name.strip_prefix(list).is_some_and(|rest| rest.starts_with(".*."))
            && !label.starts_with(OPTION)
            && word.is_some_and(|word| self.counts.contains_key(&hash(&word)))
    }
}

impl Sink<Spelled> for Fields {
    fn put(&mut self, _: Option<usize>, _: &Spelled, _: f32, _: Fold) {}

    fn hear(&mut self, field: &Spelled, text: &str) {
        let new = || Field { name: field.text.clone(), counts: HashMap::new() };
        let counts = &mut self.0.entry(field.hash).or_insert_with(new).counts;
        for word in words(text) {
            *counts.entry(hash(&word)).or_default() += 1;
        }
    }
}

fn hash(word: &str) -> u32 {
    xxh3_64(word.as_bytes()) as u32
}
