//! Says a request in plain sentences, which the model reads better than JSON.

use playcall_core::request::{Criteria, Question};
use playcall_core::sanitize::words;
use serde_json::Value;

/// The premise that says nothing. A hypothesis's score against it is the model's prejudice.
pub(crate) const BLANK_PREMISE: &str = "Unknown.";

/// `{"divers":[{"air":"very low"}],"lampLit":false}` is `Divers 1 air: very low. Lamp lit: no.`
pub(crate) fn premise(state: &Value) -> String {
    match state {
        Value::String(text) => text.clone(),
        _ => {
            let mut sentences = Vec::new();
            flatten(state, "", &mut sentences);
            sentences.join(" ")
        }
    }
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

/// One hypothesis for each outcome, with the key that the outcome has in a reply.
pub(crate) fn hypotheses(question: &Question) -> Vec<(String, String)> {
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

    use super::premise;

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
            "Divers 1 air: very low. Divers 2 air: 14.0. Divers 2 has: a crowbar, a lamp. \
             Lamp lit: no. Last order: Surface! Eels: none."
        );
    }
}
