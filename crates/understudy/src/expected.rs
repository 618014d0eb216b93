//! A case's `expect`: the right answers.

use playcall_core::request::{BadRequest, Criteria, Question, Questions};
use serde_json::Value;

use crate::features::outcomes;

/// Each question that `expect` names, with a share of 1 for each of its outcomes.
pub fn expected(
    questions: &Questions,
    expect: &Value,
) -> Result<Vec<(String, Vec<f64>)>, BadRequest> {
    let read = |(id, right): (&String, &Value)| {
        let question =
            questions.get(id).ok_or_else(|| BadRequest::new("there is no such question"));
        let shares = question.and_then(|question| shares(question, right));
        shares.map(|shares| (id.clone(), shares)).map_err(|bad| bad.within(id))
    };
    let all = match expect {
        Value::Object(picks) if !picks.is_empty() => picks.iter().map(read).collect(),
        Value::Null => {
            Err(BadRequest::new("is missing; give an object of question id to its right answer"))
        }
        _ => Err(BadRequest::new("must be an object of question id to its right answer")),
    };
    all.map_err(|bad| bad.within("expect"))
}

/// A list holds answers that are equally right.
fn shares(question: &Question, right: &Value) -> Result<Vec<f64>, BadRequest> {
    let outcomes = outcomes(question);
    let place = |pick: &Value| match (question.criteria(), pick) {
        (Criteria::Choice(_), Value::String(id)) => {
            outcomes.iter().position(|outcome| outcome.id == *id)
        }
        (Criteria::YesNo { .. }, Value::Bool(yes)) => Some(usize::from(!yes)),
        (Criteria::Score(levels), _) => {
            (0..levels.len()).find(|level| pick.as_f64() == Some(*level as f64))
        }
        _ => None,
    };
    let wrong = || {
        let allowed = match question.criteria() {
            Criteria::YesNo { .. } => "true or false".to_owned(),
            Criteria::Score(levels) => {
                format!("a whole level from 0 to {}", levels.len().saturating_sub(1))
            }
            _ => format!("one of {:?}", Vec::from_iter(outcomes.iter().map(|outcome| &outcome.id))),
        };
        BadRequest::new(format!("{right} is not an answer to this question; give {allowed}"))
    };
    let picks = right
        .as_array()
        .filter(|picks| !picks.is_empty())
        .map_or(std::slice::from_ref(right), Vec::as_slice);
    let places: Vec<usize> =
        picks.iter().map(|pick| place(pick).ok_or_else(wrong)).collect::<Result<_, _>>()?;
    let count = (0..outcomes.len()).filter(|at| places.contains(at)).count() as f64;
    Ok((0..outcomes.len()).map(|at| f64::from(places.contains(&at)) / count).collect())
}
