//! Says a request in plain sentences, which the model reads better than JSON.

use std::cmp::Reverse;
use std::collections::HashSet;

use playcall_core::request::{Criteria, ModelRequest, Question};
use playcall_core::sanitize::words;
use serde_json::Value;

/// The premise that says nothing. A hypothesis's score against it is the model's prejudice.
pub(crate) const BLANK_PREMISE: &str = "Unknown.";

/// `{"divers":[{"air":"very low"}],"lampLit":false}` is `Divers 1 air: very low. Lamp lit: no.`
fn premise(state: &Value) -> String {
    match state {
        Value::String(text) => text.clone(),
        _ => {
            let mut sentences = Vec::new();
            flatten(state, "", &mut sentences);
            sentences.join(" ")
        }
    }
}

/// The sentences of a state that share most words with `topic`, in their order, up to about
/// `characters`.
fn excerpt(state: &Value, topic: &str, characters: usize) -> String {
    let whole = premise(state);
    if whole.len() <= characters {
        return whole;
    }
    // The first letters stand in for a stem, so that "hurt" finds "hurting".
    let stems = |text: &str| -> HashSet<String> {
        let long = words(text).filter(|word| word.len() > 2);
        long.map(|word| word.chars().take(4).collect::<String>().to_lowercase()).collect()
    };
    let topic = stems(topic);
    let mut ranked: Vec<(usize, &str)> = whole.split_inclusive(". ").enumerate().collect();
    ranked
        .sort_by_cached_key(|(_, sentence)| Reverse(stems(sentence).intersection(&topic).count()));
    let mut room = characters;
    ranked
        .retain(|(_, sentence)| room.checked_sub(sentence.len()).map(|left| room = left).is_some());
    ranked.sort_unstable();
    match ranked.is_empty() {
        true => whole[..whole.floor_char_boundary(characters)].to_owned(),
        false => {
            ranked.into_iter().map(|(_, sentence)| sentence).collect::<String>().trim().to_owned()
        }
    }
}

/// One question as the model reads it.
pub(crate) struct Reading {
    pub(crate) premise: String,
    /// Each outcome's key in a reply, and its hypothesis.
    pub(crate) hypotheses: Vec<(String, String)>,
}

pub(crate) fn reading(request: &ModelRequest, id: &str, question: &Question) -> Reading {
    let brief = request.brief(id);
    let hypotheses = hypotheses(brief.map_or(question, |brief| &brief.question));
    let state = brief.and_then(|brief| brief.state.as_ref()).unwrap_or(request.state());
    let topic = || hypotheses.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(" ");
    let premise = match brief.and_then(|brief| brief.excerpt) {
        Some(characters) => excerpt(state, &topic(), characters),
        None => premise(state),
    };
    Reading { premise, hypotheses }
}

fn flatten(value: &Value, path: &str, sentences: &mut Vec<String>) {
    let within = |step: &str| format!("{path} {step}").trim().to_owned();
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            fields.iter().for_each(|(key, field)| flatten(field, &within(&spoken(key)), sentences));
        }
        Value::Array(items) if items.iter().any(|item| item.is_object() || item.is_array()) => {
            for (item, number) in items.iter().zip(1_usize..) {
                flatten(item, &within(&number.to_string()), sentences);
            }
        }
        _ if path.is_empty() => sentences.push(sentence(&phrase(value))),
        _ => sentences.push(sentence(&format!("{path}: {}", phrase(value)))),
    }
}

fn phrase(value: &Value) -> String {
    match value {
        Value::Bool(true) => "yes".to_owned(),
        Value::Bool(false) => "no".to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(phrase).collect::<Vec<_>>().join(", ")
        }
        _ => "none".to_owned(),
    }
}

/// An id as words. One made of signs alone, such as `->`, stays as it is.
fn spoken(id: &str) -> String {
    let spoken = words(id).collect::<Vec<_>>().join(" ").to_lowercase();
    if spoken.is_empty() { id.to_owned() } else { spoken }
}

fn sentence(text: &str) -> String {
    let mut letters = text.trim().chars();
    let capital = letters.next().into_iter().flat_map(char::to_uppercase);
    let stop = (!text.trim().ends_with(['.', '!', '?'])).then_some('.');
    capital.chain(letters).chain(stop).collect()
}

fn hypotheses(question: &Question) -> Vec<(String, String)> {
    let instructions = text(question.instructions());
    let outcome = |key: &str, about: &Value, unnamed: &str| {
        let about = Some(text(about)).filter(|about| !about.trim().is_empty());
        let about = about.unwrap_or_else(|| unnamed.to_owned());
        (key.to_owned(), format!("{instructions} {about}").trim().to_owned())
    };
    match question.criteria() {
        Criteria::YesNo { yes, no } => {
            vec![outcome("true", yes, "Yes"), outcome("false", no, "No")]
        }
        Criteria::Score(levels) => levels
            .iter()
            .enumerate()
            .map(|(at, level)| outcome(&at.to_string(), level, ""))
            .collect(),
        _ => question.options().iter().map(|(id, about)| outcome(id, about, &spoken(id))).collect(),
    }
}

fn text(value: &Value) -> String {
    if value.is_null() { String::new() } else { premise(value) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{excerpt, premise};

    #[test]
    fn an_excerpt_keeps_what_the_question_is_about_in_its_order() {
        let state = json!({
            "weather": "calm and warm",
            "hero": "hurting badly",
            "moon": "full",
            "eels": "many",
        });
        assert_eq!(excerpt(&state, "Eels chase the hurt", 36), "Hero: hurting badly. Eels: many.");
    }

    #[test]
    fn a_state_becomes_short_sentences() {
        let state = json!({
            "divers": [{"air": "very low"}, {"air": 14.0, "has": ["a crowbar", "a lamp"]}],
            "lampLit": false,
            "last_order": "Surface!",
            "eels": [],
        });
        assert_eq!(
            premise(&state),
            "Divers 1 air: very low. Divers 2 air: 14.0. Divers 2 has: a crowbar, a lamp. Lamp \
             lit: no. Last order: Surface! Eels: none."
        );
    }
}
