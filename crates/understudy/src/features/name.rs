//! A feature's name, such as `diver.air=low`. Answering needs only its hash.

use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) trait Name: Clone + Default {
    fn then(&self, joint: char, part: &str) -> Self;
}

impl Name for u64 {
    fn then(&self, joint: char, part: &str) -> Self {
        xxh3_64_with_seed(part.as_bytes(), self ^ u64::from(joint))
    }
}

/// A name that training can show.
#[derive(Clone, Default)]
pub(crate) struct Spelled {
    pub(crate) hash: u64,
    pub(crate) text: Rc<str>,
}

impl Name for Spelled {
    fn then(&self, joint: char, part: &str) -> Self {
        let is_first = self.text.is_empty() && joint == '.';
        let text =
            if is_first { part.into() } else { format!("{}{joint}{part}", self.text).into() };
        Self { hash: self.hash.then(joint, part), text }
    }
}
