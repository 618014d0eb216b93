//! Reads one question from its System One shape.

use serde_json::{Map, Value};

use super::json::type_name;
use super::{BadRequest, Criteria, Question};

const FIELDS: [&str; 3] = ["type", "instructions", "criteria"];
const TYPES: &str = "choice, noul (or yes-no) or score";

pub(super) fn question(question: &Value) -> Result<Question, BadRequest> {
    let Value::Object(fields) = question else {
        return Err(wrong_type("an object of type, instructions and criteria", question));
    };
    check_spelling(fields)?;
    let read_criteria = match &question["type"] {
        Value::String(name) => match name.as_str() {
            "choice" => Ok(choice as fn(&Value) -> Result<Criteria, BadRequest>),
            "noul" | "yes-no" => Ok(yes_no as _),
            "score" => Ok(score as _),
            _ => Err(BadRequest::new(format!("unknown type {name:?}; use {TYPES}"))),
        },
        other => Err(wrong_type(TYPES, other)),
    };
    let read_criteria = read_criteria.map_err(|bad| bad.within("type"))?;
    Ok(Question {
        instructions: question["instructions"].clone(),
        criteria: read_criteria(&question["criteria"]).map_err(|bad| bad.within("criteria"))?,
    })
}

/// An extra field is harmless, unless a known one is absent and it may be that one misspelt.
fn check_spelling(fields: &Map<String, Value>) -> Result<(), BadRequest> {
    let unknown = fields.keys().find(|key| !FIELDS.contains(&key.as_str()));
    let absent = FIELDS.iter().find(|known| !fields.contains_key(**known));
    match unknown.zip(absent) {
        Some((unknown, absent)) => {
            Err(BadRequest::new(format!("unknown field; did you mean {absent:?}?")).within(unknown))
        }
        None => Ok(()),
    }
}

fn choice(criteria: &Value) -> Result<Criteria, BadRequest> {
    let options = match criteria {
        Value::Null => Vec::new(),
        Value::Object(options) => options.clone().into_iter().collect(),
        Value::Array(ids) => {
            let read = |(at, id): (usize, &Value)| match id {
                Value::String(id) => Ok((id.clone(), Value::Null)),
                other => Err(wrong_type("an option's id", other).within(at)),
            };
            ids.iter().enumerate().map(read).collect::<Result<_, _>>()?
        }
        other => return Err(wrong_type("an object of option to description", other)),
    };
    Ok(Criteria::Choice(options))
}

fn yes_no(criteria: &Value) -> Result<Criteria, BadRequest> {
    match criteria {
        Value::Null => {}
        Value::Object(sides) => {
            if let Some(side) = sides.keys().find(|side| *side != "true" && *side != "false") {
                return Err(BadRequest::new(r#"a side is "true" or "false""#).within(side));
            }
        }
        other => return Err(wrong_type(r#"an object of "true" and "false""#, other)),
    }
    Ok(Criteria::YesNo { yes: criteria["true"].clone(), no: criteria["false"].clone() })
}

fn score(criteria: &Value) -> Result<Criteria, BadRequest> {
    match criteria {
        Value::Array(levels) => Ok(Criteria::Score(levels.clone())),
        other => Err(wrong_type("a list of levels from the lowest up", other)),
    }
}

fn wrong_type(wanted: &str, found: &Value) -> BadRequest {
    BadRequest::new(match found {
        Value::Null => format!("is missing; give {wanted}"),
        _ => format!("must be {wanted}, not {}", type_name(found)),
    })
}
