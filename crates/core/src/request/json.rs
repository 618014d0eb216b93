//! Reading JSON that people wrote: a repeated key is an error rather than a silent loss, and
//! every error knows its line and field.

use std::{fmt, io};

use indexmap::IndexMap;
use serde::Serialize;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{BadRequest, limits};

/// A problem in a text, with the line it is on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
#[non_exhaustive]
pub struct BadLine {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong, and in which field.
    pub problem: BadRequest,
}

/// One top-level JSON value of a text.
#[derive(Clone, Debug)]
pub struct Document<'a> {
    /// The value.
    pub value: Value,
    source: &'a str,
    first_line: usize,
}

impl Document<'_> {
    /// The line on which it starts, counted from 1.
    pub fn line(&self) -> usize {
        self.first_line
    }

    /// Gives a problem the line of its field, or of the nearest enclosing field that exists.
    pub fn locate(&self, problem: BadRequest) -> BadLine {
        let mut field = self.source;
        for step in problem.path() {
            let Some(inner) = child(field, step) else { break };
            field = inner;
        }
        let offset = field.as_ptr().addr() - self.source.as_ptr().addr();
        BadLine { line: self.first_line + line_breaks(&self.source[..offset]), problem }
    }
}

fn child<'a>(parent: &'a str, step: &str) -> Option<&'a str> {
    let found = match serde_json::from_str::<IndexMap<String, &RawValue>>(parent) {
        Ok(fields) => *fields.get(step)?,
        Err(_) => *serde_json::from_str::<Vec<&RawValue>>(parent)
            .ok()?
            .get(step.parse::<usize>().ok()?)?,
    };
    Some(found.get())
}

fn line_breaks(text: &str) -> usize {
    text.matches('\n').count()
}

/// Reads a text that holds exactly one JSON value.
pub fn parse(text: &str) -> Result<Document<'_>, BadLine> {
    let source = text.strip_prefix('\u{feff}').unwrap_or(text);
    Ok(Document { value: read_value(source, 1)?, source, first_line: 1 })
}

/// Reads every JSON value of a text: one, JSON Lines, or several pretty-printed ones.
pub fn parse_all(text: &str) -> Result<Vec<Document<'_>>, BadLine> {
    parse_each(text).collect()
}

/// The same, carrying on past a value that is broken.
pub fn parse_each(text: &str) -> impl Iterator<Item = Result<Document<'_>, BadLine>> {
    let (mut rest, mut line) = (text, 1);
    std::iter::from_fn(move || {
        // Files joined with `cat` keep each one's byte order mark.
        let next = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let first_line = line + line_breaks(&rest[..rest.len() - next.len()]);
        let source;
        (source, rest) = next.split_at(first_value_len(next));
        line = first_line + line_breaks(source);
        (!next.is_empty())
            .then(|| Ok(Document { value: read_value(source, first_line)?, source, first_line }))
    })
}

/// How much of `text` its first value takes, or is meant to if it is broken.
fn first_value_len(text: &str) -> usize {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<de::IgnoredAny>();
    if let Some(Ok(_)) = values.next() {
        return values.byte_offset();
    }
    // A line that opens at the margin starts the next value, so a cut-off one is blamed itself.
    text.find("\n{").unwrap_or(text.len())
}

fn read_value(source: &str, first_line: usize) -> Result<Value, BadLine> {
    let mut path = Vec::new();
    let mut reader = serde_json::Deserializer::from_str(source.trim_end());
    let read = Strict { path: &mut path }.deserialize(&mut reader);
    read.and_then(|value| reader.end().map(|()| value)).map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        let cause = error.to_string().replace(&place, "");
        let problem = match error.classify() {
            serde_json::error::Category::Eof => "the JSON is cut off".to_owned(),
            serde_json::error::Category::Data => cause,
            _ => format!("not valid JSON: {cause} (column {})", error.column()),
        };
        BadLine {
            line: first_line + error.line().saturating_sub(1),
            problem: path.iter().rev().fold(BadRequest::new(problem), BadRequest::within),
        }
    })
}

/// Builds a value, leaving in `path` the way to the field being read when an error struck.
struct Strict<'p> {
    path: &'p mut Vec<String>,
}

impl Strict<'_> {
    /// Stops hostile nesting before serde_json's own limit does, whose message names no figure.
    /// The slack is for the request around a state or a description.
    fn check_depth<E: de::Error>(&self) -> Result<(), E> {
        match self.path.len() > limits::NESTING + 8 {
            true => Err(E::custom(too_deep())),
            false => Ok(()),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Strict<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Strict<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        self.check_depth()?;
        let mut items = Vec::new();
        loop {
            self.path.push(items.len().to_string());
            let item = access.next_element_seed(Strict { path: self.path })?;
            self.path.pop();
            match item {
                Some(item) => items.push(item),
                None => return Ok(Value::Array(items)),
            }
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        self.check_depth()?;
        let mut fields = Map::new();
        while let Some(key) = access.next_key::<String>()? {
            let repeated = fields.contains_key(&key);
            self.path.push(key);
            if repeated {
                return Err(de::Error::custom("this key is given twice"));
            }
            let value = access.next_value_seed(Strict { path: self.path })?;
            fields.extend(self.path.pop().map(|key| (key, value)));
        }
        Ok(Value::Object(fields))
    }
}

fn too_deep() -> String {
    format!("nested too deep; the limit is {} levels", limits::NESTING)
}

pub(crate) fn check_nesting(value: &Value) -> Result<(), BadRequest> {
    fn fits(value: &Value, levels: usize) -> bool {
        match value {
            Value::Array(items) => levels > 0 && items.iter().all(|item| fits(item, levels - 1)),
            Value::Object(fields) => levels > 0 && fields.values().all(|v| fits(v, levels - 1)),
            _ => true,
        }
    }
    match fits(value, limits::NESTING) {
        true => Ok(()),
        false => Err(BadRequest::new(too_deep())),
    }
}

/// How a message names a value of the wrong type.
pub fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    }
}

/// The bytes that `value` takes as compact JSON.
pub fn compact_len(value: &impl Serialize) -> usize {
    struct Counter(usize);

    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, value).map_or(usize::MAX / 2, |()| counter.0)
}
