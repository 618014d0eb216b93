//! A host's `decide`, held to a room's tighter limits, and the `decided` that answers it.

use std::time::Duration;

use playcall::{
    BadRequest, By, Criteria, Decided, Decision, Engine, Picks, Question, Questions, Request,
    Rules, State, Value, Why, json,
};

use crate::games::Files;

const MOST_QUESTIONS: usize = 8;
const MOST_OPTIONS: usize = 26;
const LONGEST_TEXT: usize = 160;
const STATE_BYTES: usize = 2048;

pub(super) struct Asked {
    request: Request,
    deadline: Duration,
}

impl Asked {
    pub(super) fn read(frame: &Value, files: &Files) -> Self {
        let questions = Questions::from_value(&frame["questions"]);
        let state = if frame["state"].is_null() {
            State::of(&json!({}))
        } else {
            State::of(&frame["state"])
        };
        let allowed =
            check_count(&questions).and_then(|()| check_questions(&questions)).and_then(|()| {
                files.pinned.iter().try_for_each(|pinned| check_pinned(&questions, pinned))
            });
        let request = Request::new(state, questions).state_limit(STATE_BYTES);
        let ms = frame["ms"]
            .as_f64()
            .filter(|ms| *ms != 0.0)
            .map_or(2500.0, |ms| ms.clamp(200.0, 5000.0));
        Self {
            deadline: Duration::from_millis(ms as u64),
            request: match allowed {
                Err(problem) => request.refused(Why::Bad, problem.to_string()),
                Ok(()) if !files.game.decide => {
                    request.refused(Why::Off, r#"game.json lacks "decide": true"#)
                }
                Ok(()) => request,
            },
        }
    }
}

impl Decision for Asked {
    type Answer = ();

    const KIND: &'static str = "decide";

    fn request(&self) -> Request {
        self.request.clone()
    }

    /// The floor is the client's.
    fn floor(&self, _: &Questions) -> Picks {
        Picks::new()
    }

    fn answer(&self, _: &Decided) {}

    fn rules(&self) -> Rules {
        Rules::new().deadline(self.deadline)
    }
}

/// The fields of a `decided`. Anyone can be a host, so only `bad` carries its message: the others
/// would tell of the owner's providers and money.
pub(super) fn result(decided: &Decided, engine: &Engine) -> Value {
    let why = match decided.why.filter(|_| decided.by == By::Floor) {
        None => {
            let answered = decided
                .picks
                .iter()
                .filter(|(id, _)| !decided.filled.iter().any(|filled| filled == id));
            let picks: Picks = answered.map(|(id, pick)| (id.to_owned(), pick.clone())).collect();
            let Decided { by, p, ms, .. } = decided;
            return json!({"ok": true, "by": by, "picks": picks, "p": p, "ms": ms});
        }
        // A client would back off for a minute from `no-ai`.
        Some(Why::NoAi) if engine.status().is_starting() => Why::Busy,
        Some(
            why @ (Why::Off
            | Why::NoAi
            | Why::Budget
            | Why::Pace
            | Why::Busy
            | Why::Bad
            | Why::Slow),
        ) => why,
        Some(_) => Why::Error,
    };
    let mut result = json!({"ok": false, "why": why});
    match why {
        Why::Bad => result["message"] = json!(decided.message),
        Why::Pace => result["retryMs"] = decided.retry_ms.unwrap_or(60_000).into(),
        _ => {}
    }
    result
}

fn check_count(questions: &Questions) -> Result<(), BadRequest> {
    match questions.iter().len() {
        ..=MOST_QUESTIONS => Ok(()),
        count => {
            Err(BadRequest::new(format!("{count} questions; a room's limit is {MOST_QUESTIONS}"))
                .within("questions"))
        }
    }
}

/// Holds each question to a room's limits.
pub(crate) fn check_questions(questions: &Questions) -> Result<(), BadRequest> {
    questions.iter().try_for_each(|(id, question)| {
        check_question(id, question).map_err(|bad| bad.in_question(id))
    })
}

fn check_question(id: &str, question: &Question) -> Result<(), BadRequest> {
    if !is_id(id) || !id.starts_with(char::is_alphabetic) {
        return Err(BadRequest::new(
            "an id is up to 40 letters, digits and _.-, starting with a letter",
        ));
    }
    let instructions = question.instructions();
    let instructions = if instructions.is_null() {
        Err(BadRequest::new("is missing"))
    } else {
        check_text(instructions)
    };
    instructions.map_err(|bad| bad.within("instructions"))?;
    check_criteria(question.criteria()).map_err(|bad| bad.within("criteria"))
}

fn check_criteria(criteria: &Criteria) -> Result<(), BadRequest> {
    match criteria {
        Criteria::Choice(options) if !(2..=MOST_OPTIONS).contains(&options.len()) => {
            Err(BadRequest::new(format!(
                "a room takes 2 to {MOST_OPTIONS} options, not {}",
                options.len()
            )))
        }
        Criteria::Choice(options) => options.iter().try_for_each(|(id, about)| {
            let unfit = || {
                BadRequest::new(
                    "an id is up to 40 letters, digits and _.-, starting with a letter or digit",
                )
            };
            is_id(id)
                .then_some(about)
                .ok_or_else(unfit)
                .and_then(check_text)
                .map_err(|bad| bad.within(id))
        }),
        Criteria::YesNo { yes, no } => check_text(yes).and(check_text(no)),
        Criteria::Score(levels) => levels.iter().try_for_each(check_text),
        _ => Err(BadRequest::new("a room does not take this type")),
    }
}

fn is_id(id: &str) -> bool {
    id.len() <= 40
        && id.starts_with(char::is_alphanumeric)
        && id.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
}

fn check_text(text: &Value) -> Result<(), BadRequest> {
    match text
        .as_str()
        .map_or_else(|| text.to_string().chars().count(), |text| text.chars().count())
    {
        ..=LONGEST_TEXT => Ok(()),
        length => Err(BadRequest::new(format!(
            "is {length} characters; a room's limit is {LONGEST_TEXT}"
        ))),
    }
}

/// A host may ask any of the pinned questions word for word, and may leave options out.
fn check_pinned(asked: &Questions, pinned: &Questions) -> Result<(), BadRequest> {
    let is_pinned = |(id, asked): &(&str, &Question)| {
        pinned.get(id).is_some_and(|pinned| {
            let narrows = !asked.options().is_empty()
                && asked.options().iter().all(|option| pinned.options().contains(option));
            *asked == pinned || narrows && asked.instructions() == pinned.instructions()
        })
    };
    let stray = asked.iter().find(|question| !is_pinned(question));
    stray.map_or(Ok(()), |(id, _)| {
        Err(BadRequest::new(
            "is not one of the questions that this game has pinned; its type, instructions and \
             descriptions must match word for word",
        )
        .in_question(id))
    })
}
