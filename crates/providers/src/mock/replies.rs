//! The mock's made-up replies.

use playcall_core::request::{Criteria, Question, Questions};
use serde_json::{Map, Value, json};

use super::script::{Fault, Step};

const FAVOURITE: f64 = 0.8;
const CONFIDENCE: f64 = 0.6;

pub(super) fn system_one(request: &Value, step: &Step) -> Value {
    let answer = |question| {
        if step.fault == Some(Fault::Nonsense) { nonsense() } else { sensible(question) }
    };
    let questions = Questions::from_value(&request["questions"]);
    let mut answers: Map<_, _> =
        questions.iter().map(|(id, asked)| (id.to_owned(), answer(asked))).collect();
    answers.extend(
        step.answers
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(id, a)| (id.clone(), a.clone())),
    );
    let input_tokens = step.input_tokens.unwrap_or(300 + request.to_string().len() as u64 / 4);
    json!({
        "model": "mock",
        "answers": answers,
        "usage": {"input_tokens": input_tokens, "output_tokens": 0},
    })
}

/// Favours the first option, yes, or the lowest level.
fn sensible(question: &Question) -> Value {
    let spread = |keys: Vec<String>| -> Value {
        let rest = (1.0 - FAVOURITE) / (keys.len().max(2) - 1) as f64;
        keys.into_iter().zip(std::iter::once(FAVOURITE).chain(std::iter::repeat(rest))).collect()
    };
    match question.criteria() {
        Criteria::YesNo { .. } => json!({"type": "noul", "noul": FAVOURITE}),
        Criteria::Score(levels) => {
            let ids: Vec<String> = (0..levels.len()).map(|level| level.to_string()).collect();
            json!({
                "type": "score",
                "score": (1.0 - FAVOURITE) * levels.len() as f64 / 2.0,
                "confidence": CONFIDENCE,
                "legend": Value::from_iter(ids.iter().zip(levels.iter().cloned())),
                "probabilities": spread(ids),
            })
        }
        _ => {
            let ids: Vec<String> = question.options().iter().map(|(id, _)| id.clone()).collect();
            json!({
                "type": "choice",
                "choice": ids.first(),
                "confidence": CONFIDENCE,
                "probabilities": spread(ids),
            })
        }
    }
}

fn nonsense() -> Value {
    json!({"choice": "?", "noul": -3, "probabilities": {"?": 1, "0": -1}})
}

pub(super) fn in_envelope(result: &Value) -> Value {
    json!({"success": true, "errors": [], "messages": [], "result": result})
}
