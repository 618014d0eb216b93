use serde::Serialize;
use serde_json::Value;

use super::Decision;
use crate::answer::{Decided, Pick, Picks};
use crate::request::{BadRequest, Questions, Request, State, json};

/// Any questions about any state. The answer is the result's `picks`.
#[derive(Clone, Debug)]
pub struct Untyped {
    request: Request,
    floor: Picks,
}

impl Untyped {
    /// Asks `questions` about `state`.
    pub fn new(state: &(impl Serialize + ?Sized), questions: &Questions) -> Self {
        Request::new(State::of(state), questions.clone()).into()
    }

    /// Sets the game's own picks. A question left out gets its first option, no, or lowest level.
    #[must_use]
    pub fn or(self, floor: Picks) -> Self {
        Self { floor, ..self }
    }

    /// Reads `{state, questions, facts?, floor?}`. Other fields are ignored.
    pub fn from_value(request: &Value) -> Self {
        let floor = &request["floor"];
        let questions = match check_shape(request) {
            Ok(()) => Questions::from_value(&request["questions"]),
            Err(problem) => Questions::from_value(&request["questions"]).failing(problem),
        };
        let mut asked = Request::new(State::of(&request["state"]), questions);
        if !request["facts"].is_null() {
            asked = asked.facts(State::of(&request["facts"]));
        }
        Self::from(asked).or(Picks::from_value(floor))
    }

    /// The floor's picks that can never stand, being illegal or for no question. They are probably
    /// typos, but no error: the first option, no or the lowest level takes their place.
    pub fn floor_mistakes(&self) -> Vec<BadRequest> {
        let mistake = |(id, pick): (&str, &Pick)| {
            let problem = match self.request.questions.get(id) {
                Some(question) if pick.is_legal(question) => return None,
                Some(_) => format!("{:?} is not an answer to this question", pick.to_string()),
                None => "there is no such question".to_owned(),
            };
            Some(BadRequest::new(problem).within(id).within("floor"))
        };
        self.floor.iter().filter_map(mistake).collect()
    }

    /// Reads the same object from JSON text. This parses on the calling thread; in a frame loop,
    /// prepare the [`Questions`] once and pass the text to [`State::from_json`].
    pub fn from_json(text: &str) -> Self {
        match json::parse(text) {
            Ok(document) => Self::from_value(&document.value),
            Err(bad) => Self::new(&(), &Questions::new().failing(bad.problem)),
        }
    }
}

fn check_shape(request: &Value) -> Result<(), BadRequest> {
    if !request.is_object() {
        let found = json::type_name(request);
        let problem = format!("a request is an object of state and questions, not {found}");
        return Err(BadRequest::new(problem));
    }
    if let Some(field) = ["questions", "state"].into_iter().find(|field| request[field].is_null()) {
        return Err(BadRequest::new("is missing").within(field));
    }
    match &request["floor"] {
        Value::Null | Value::Object(_) => Ok(()),
        other => {
            let found = json::type_name(other);
            let problem = format!("must be an object of question id to pick, not {found}");
            Err(BadRequest::new(problem).within("floor"))
        }
    }
}

impl From<Request> for Untyped {
    fn from(request: Request) -> Self {
        Self { request, floor: Picks::new() }
    }
}

impl Decision for Untyped {
    type Answer = ();

    const KIND: &'static str = "untyped";

    fn request(&self) -> Request {
        self.request.clone()
    }

    fn floor(&self, _legal: &Questions) -> Picks {
        self.floor.clone()
    }

    fn answer(&self, _decided: &Decided) {}
}
