//! Hashes by which an understudy knows that a question is still the one that it learned.

use std::borrow::Cow;

use playcall_core::request::{Criteria, Question, Reading};
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Of a question's id, type, instructions, and levels or sides. A choice's options may vary.
pub(crate) fn of_question(id: &str, question: &Question) -> u64 {
    let start = hash(question.instructions(), xxh3_64_with_seed(id.as_bytes(), 0));
    match question.criteria() {
        Criteria::YesNo { yes, no } => hash(no, hash(yes, start ^ 1)),
        Criteria::Score(levels) => {
            levels.iter().fold(start ^ 2, |so_far, level| hash(level, so_far))
        }
        _ => start,
    }
}

pub(crate) fn of_option((id, about): &(String, Value)) -> u64 {
    hash(about, xxh3_64_with_seed(id.as_bytes(), 0))
}

/// Equal for asks that are the same but for the order of keys and options.
pub(crate) fn of_ask(Reading { state, facts }: &Reading, question: &Question) -> u64 {
    let options = question.options().iter().map(of_option).fold(0, u64::wrapping_add);
    hash(facts, hash(state, options))
}

/// NFKC, since editors save the same accent or space in more than one way.
pub(crate) fn normal(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfkc().collect() }
}

/// Equal for values that differ only in how they are written.
pub(crate) fn hash(value: &Value, seed: u64) -> u64 {
    let of = |text: &str| xxh3_64_with_seed(normal(text).as_bytes(), seed);
    match value {
        Value::String(text) => of(text),
        Value::Array(items) => items.iter().fold(of("["), |so_far, item| hash(item, so_far)),
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| hash(value, of(key))).fold(of("{"), u64::wrapping_add)
        }
        Value::Number(number) => !of(&json!(number.as_f64()).to_string()),
        _ => !of(&value.to_string()),
    }
}
