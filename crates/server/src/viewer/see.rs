//! One decision in full, with an understudy's reasons.

use playcall::history::Row;
use playcall::understudy::Understudy;
use playcall::{Config, Criteria, Engine, Explanation, Pick, Question, Record, Value, json};
use serde::Deserialize;

use super::Line;
use crate::http::Refusal;
use crate::server::Shared;

#[derive(Deserialize)]
pub(super) struct Chosen {
    line: Line,
}

pub(super) fn see(shared: &Shared, Chosen { line }: Chosen) -> Result<Value, Refusal> {
    let Line { record, row } = &line;
    let (request, mut questions) = (Row(row).request(), Vec::new());
    for (id, pick) in record.decided.picks.iter() {
        let question = request.questions().get(id);
        let answers = question.map_or_else(|| answers_in_the_result(record, id, pick), answers);
        questions.push(json!({"id": id, "instructions": question.map(Question::instructions), "answers": answers}));
    }
    let text = |value: &Value| Some(format!("{value:#}")).filter(|_| !value.is_null());
    let mut seen = json!({
        "questions": questions,
        "state": text(&row["request"]["state"]),
        "facts": text(&row["facts"]),
        "wording": text(&json!(request.questions())),
        "briefs": text(&row["briefs"]),
        "detail": text(&row["detail"]),
    });
    if record.request.is_some()
        && record.model.as_ref().is_some_and(|model| model.starts_with("understudy"))
    {
        match its_understudy(shared, record) {
            Ok((name, understudy)) => {
                seen["explanation"] = json!(explain(&alone(understudy, &shared.config)?, Row(row)));
                seen["understudy"] = name.into();
            }
            Err(refusal) => seen["unexplained"] = refusal.message.into(),
        }
    }
    Ok(seen)
}

/// The very file that decided, under whatever name it is here.
fn its_understudy(shared: &Shared, record: &Record) -> Result<(String, Understudy), Refusal> {
    let others = shared
        .viewer
        .understudy_files()
        .into_iter()
        .chain(shared.engine.providers().map(str::to_owned));
    for name in record.provider.clone().into_iter().chain(others) {
        if let Ok(understudy) = shared.understudy(&name)
            && record.model.as_deref() == Some(understudy.name())
        {
            return Ok((name, understudy));
        }
    }
    let name = record.provider.as_deref().unwrap_or_default();
    shared.understudy(name)?;
    Err(Refusal::bad(format!("{name} has changed since it made this decision")))
}

/// An engine in which only this understudy answers, behind the config's sanitizer.
pub(super) fn alone(understudy: Understudy, config: &Config) -> Result<Engine, Refusal> {
    let builder =
        Engine::builder(config.clone().without_history()).provider("understudy", understudy);
    Ok(builder.without_threads().build()?)
}

pub(super) fn explain(engine: &Engine, row: Row) -> Option<Explanation> {
    engine.explain_as(row.label("agent"), &row.decision()).ok()
}

/// Each answer that a question allows, with its description.
fn answers(question: &Question) -> Vec<Value> {
    let descriptions = match question.criteria() {
        Criteria::YesNo { yes, no } => vec![yes, no],
        Criteria::Score(levels) => levels.iter().collect(),
        _ => question.options().iter().map(|(_, about)| about).collect(),
    };
    let all = Pick::all(question).into_iter().zip(descriptions);
    all.map(|(pick, about)| json!({"pick": pick, "about": about})).collect()
}

/// As far as can be told when the request was not kept.
fn answers_in_the_result(record: &Record, id: &str, pick: &Pick) -> Vec<Value> {
    let outcomes = Vec::from_iter(record.decided.p.of(id).map(|(outcome, _)| outcome));
    let picks = match pick {
        Pick::YesNo(_) => vec![true.into(), false.into()],
        _ if outcomes.is_empty() => vec![pick.clone()],
        Pick::Score(_) => (0..outcomes.len()).map(|level| Pick::Score(level as f64)).collect(),
        _ => outcomes.into_iter().map(Pick::from).collect(),
    };
    picks.iter().map(|pick| json!({"pick": pick, "about": null})).collect()
}
