use std::collections::HashSet;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use super::{BadRequest, Options, json, limits};

/// One typed question. Its instructions and descriptions may be text or structured JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub(crate) instructions: Value,
    pub(crate) criteria: Criteria,
}

/// The answers that a question allows. A description of `null` is no description.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Criteria {
    /// One of these options, each an id and its description.
    Choice(Vec<(String, Value)>),
    /// Yes or no. System One calls it a `noul`.
    YesNo {
        /// What a yes means.
        yes: Value,
        /// What a no means.
        no: Value,
    },
    /// A place on these levels, which run from the lowest up.
    Score(Vec<Value>),
}

impl Question {
    /// A choice among `(id, description)` pairs.
    pub fn choice<I: Into<String>, D: Into<Value>>(
        instructions: impl Into<Value>,
        options: impl IntoIterator<Item = (I, D)>,
    ) -> Self {
        let options = options.into_iter().map(|(id, about)| (id.into(), about.into())).collect();
        Self { instructions: instructions.into(), criteria: Criteria::Choice(options) }
    }

    /// A choice among the variants of an enum.
    pub fn one_of<E: Options>(instructions: impl Into<Value>) -> Self {
        Self::choice(instructions, E::ALL.iter().map(|option| (option.id(), option.description())))
    }

    /// A yes/no question.
    pub fn yes_no(instructions: impl Into<Value>) -> Self {
        Self::yes_no_meaning(instructions, Value::Null, Value::Null)
    }

    /// A yes/no question that says what each side means, which models answer better.
    pub fn yes_no_meaning(
        instructions: impl Into<Value>,
        yes: impl Into<Value>,
        no: impl Into<Value>,
    ) -> Self {
        let criteria = Criteria::YesNo { yes: yes.into(), no: no.into() };
        Self { instructions: instructions.into(), criteria }
    }

    /// A score over `levels`, listed from the lowest up.
    pub fn score(
        instructions: impl Into<Value>,
        levels: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Self {
        let levels = levels.into_iter().map(Into::into).collect();
        Self { instructions: instructions.into(), criteria: Criteria::Score(levels) }
    }

    /// What is asked; `null` if the criteria speak for themselves.
    pub fn instructions(&self) -> &Value {
        &self.instructions
    }

    /// The allowed answers.
    pub fn criteria(&self) -> &Criteria {
        &self.criteria
    }

    /// The options of a choice; empty for the other types.
    pub fn options(&self) -> &[(String, Value)] {
        match &self.criteria {
            Criteria::Choice(options) => options,
            _ => &[],
        }
    }

    /// The option of a choice that has only one, which needs no model.
    pub(crate) fn lone_option(&self) -> Option<&str> {
        match self.options() {
            [(id, _)] => Some(id),
            _ => None,
        }
    }

    /// The instructions and every description.
    pub(crate) fn texts_mut(&mut self) -> Vec<&mut Value> {
        let mut texts = vec![&mut self.instructions];
        match &mut self.criteria {
            Criteria::Choice(options) => texts.extend(options.iter_mut().map(|(_, about)| about)),
            Criteria::YesNo { yes, no } => texts.extend([yes, no]),
            Criteria::Score(levels) => texts.extend(levels),
        }
        texts
    }

    pub(super) fn check(&self) -> Result<(), BadRequest> {
        let undescribed = Criteria::YesNo { yes: Value::Null, no: Value::Null };
        if !self.instructions.is_null() || self.criteria == undescribed {
            check_required_text(&self.instructions).map_err(|bad| bad.within("instructions"))?;
        }
        match &self.criteria {
            Criteria::Choice(options) => check_options(options),
            Criteria::YesNo { yes, no } => check_text(yes)
                .map_err(|bad| bad.within("true"))
                .and_then(|()| check_text(no).map_err(|bad| bad.within("false"))),
            Criteria::Score(levels) => check_levels(levels),
        }
        .map_err(|bad| bad.within("criteria"))
    }
}

fn check_options(options: &[(String, Value)]) -> Result<(), BadRequest> {
    if options.is_empty() {
        return Err(BadRequest::new("a choice has no options"));
    }
    if options.len() > limits::OPTIONS {
        let (count, limit) = (options.len(), limits::OPTIONS);
        return Err(BadRequest::new(format!("{count} options; the limit is {limit}")));
    }
    let mut seen = HashSet::new();
    for (id, about) in options {
        if id.trim().is_empty() {
            return Err(BadRequest::new("an option has an empty id"));
        }
        if !seen.insert(id) {
            return Err(BadRequest::new("this option is given twice").within(id));
        }
        check_text(about).map_err(|bad| bad.within(id))?;
    }
    Ok(())
}

fn check_levels(levels: &[Value]) -> Result<(), BadRequest> {
    let (count, limit) = (levels.len(), limits::LEVELS);
    if count < 2 {
        return Err(BadRequest::new(format!("a score needs at least 2 levels, not {count}")));
    }
    if count > limit {
        return Err(BadRequest::new(format!("{count} levels; the limit is {limit}")));
    }
    let check = |(at, level)| check_required_text(level).map_err(|bad| bad.within(at));
    levels.iter().enumerate().try_for_each(check)
}

fn check_text(text: &Value) -> Result<(), BadRequest> {
    if text.is_boolean() || text.is_number() {
        let found = json::type_name(text);
        return Err(BadRequest::new(format!("must be text, an object or a list, not {found}")));
    }
    json::check_nesting(text)
}

fn check_required_text(text: &Value) -> Result<(), BadRequest> {
    match text {
        Value::Null => Err(BadRequest::new("is missing")),
        Value::String(text) if text.trim().is_empty() => Err(BadRequest::new("is empty")),
        _ => check_text(text),
    }
}

/// The System One shape: `type`, `instructions`, `criteria`.
impl Serialize for Question {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        let type_name = match self.criteria {
            Criteria::Choice(_) => "choice",
            Criteria::YesNo { .. } => "noul",
            Criteria::Score(_) => "score",
        };
        fields.serialize_entry("type", type_name)?;
        if !self.instructions.is_null() {
            fields.serialize_entry("instructions", &self.instructions)?;
        }
        match &self.criteria {
            Criteria::Choice(options) => fields.serialize_entry("criteria", &Pairs(options))?,
            Criteria::YesNo { yes: Value::Null, no: Value::Null } => {}
            Criteria::YesNo { yes, no } => {
                let sides = [("true", yes), ("false", no)];
                let described: Vec<_> = sides.into_iter().filter(|(_, v)| !v.is_null()).collect();
                fields.serialize_entry("criteria", &Pairs(&described))?;
            }
            Criteria::Score(levels) => fields.serialize_entry("criteria", levels)?,
        }
        fields.end()
    }
}

/// Writes pairs as an object, in their order.
pub(super) struct Pairs<'a, K, V>(pub(super) &'a [(K, V)]);

impl<K: Serialize, V: Serialize> Serialize for Pairs<'_, K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}
