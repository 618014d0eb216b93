//! A row of a log: a line of history, a plain request, or a case.

use serde_json::Value;

use super::{Decision, Untyped};
use crate::answer::Picks;
use crate::request::{Request, State};

/// Reads any of the three shapes alike.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a>(pub &'a Value);

impl<'a> Row<'a> {
    /// Whether it is a line of history.
    pub fn is_history(self) -> bool {
        self.0["by"].is_string() && self.0["state"].is_null()
    }

    /// The text of a field such as `game`, `kind` or `agent`.
    pub fn label(self, field: &str) -> Option<&'a str> {
        self.0[field].as_str()
    }

    /// Whether such a field is as wanted, if anything is. A plain row that lacks it may be of any.
    pub fn may_be_of(self, field: &str, wanted: Option<&str>) -> bool {
        match (wanted, self.label(field)) {
            (None, _) => true,
            (Some(wanted), Some(own)) => wanted == own,
            (Some(_), None) => !self.is_history(),
        }
    }

    /// Its state, facts and questions, less any options that were withdrawn. History has been
    /// sanitized once, and is not again.
    pub fn request(self) -> Request {
        if !self.is_history() {
            return Untyped::from_value(self.0).request();
        }
        let mut request = Untyped::from_value(&self.0["request"]).request();
        for (id, options) in self.0["withdrawn"].as_object().into_iter().flatten() {
            for option in options.as_array().into_iter().flatten().filter_map(Value::as_str) {
                request.questions.withdraw(id, option);
            }
        }
        request.facts(State::of(&self.0["facts"])).unsanitized()
    }

    /// The script's picks. A line from before history kept them has them only if the floor decided.
    pub fn floor(self) -> Picks {
        let Self(row) = self;
        if row["by"] != "floor" || !row["floor"].is_null() || !row["chance"].is_null() {
            return Picks::from_value(&row["floor"]);
        }
        let is_filled =
            |id: &str| row["filled"].as_array().is_some_and(|all| all.contains(&id.into()));
        let picks = Picks::from_value(&row["picks"]);
        let own = picks.iter().filter(|(id, _)| !is_filled(id));
        own.map(|(id, pick)| (id.to_owned(), pick.clone())).collect()
    }

    /// Its request with its floor, to be asked again.
    pub fn decision(self) -> Untyped {
        Untyped::from(self.request()).or(self.floor())
    }
}
