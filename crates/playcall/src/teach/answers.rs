//! The file of a teacher's answers. Each is written as it comes, so that none is paid for twice.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use playcall_core::answer::probabilities;
use playcall_core::decision::Row;
use playcall_core::dispatch::{Intake, Prepared};
use xxhash_rust::xxh3::xxh3_128;

use crate::{BadRequest, Error, Pick, Record, Value, json};

/// The scope of every line in such a file, which tells it from a game's history.
pub(super) const SCOPE: &str = "teach";

/// Equal for rows that ask the same, however they are written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    /// Of what a model is sent.
    pub(super) request: u128,
    facts: u128,
}

pub(super) struct Answers {
    file: File,
    name: String,
    rows: HashSet<Key>,
    /// One line for each request.
    lines: HashMap<u128, String>,
    ends_torn: bool,
}

impl Key {
    /// `None` if there is nothing to ask.
    pub(super) fn of(row: Row, intake: &Intake) -> Result<Option<Self>, BadRequest> {
        let Prepared { request, facts, .. } = intake.prepare(&row.request(), &[])?;
        let hash = |mut value: Value| {
            value.sort_all_objects();
            xxh3_128(value.to_string().as_bytes())
        };
        let key = Self {
            request: hash(json!([request.state(), request.questions()])),
            facts: hash(facts),
        };
        Ok((request.questions().iter().len() > 0).then_some(key))
    }
}

impl Answers {
    pub(super) fn open(path: &Path, intake: &Intake) -> Result<Self, Error> {
        let name = path.display().to_string();
        let refuse =
            |cause: &dyn std::fmt::Display| Error::Config(format!("cannot write {name}: {cause}"));
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        let file =
            folder.and_then(|()| File::options().create(true).append(true).read(true).open(path));
        let file = file.map_err(|cause| refuse(&cause))?;
        file.try_lock().map_err(|_| refuse(&"another `teach` is writing it"))?;

        let (mut rows, mut lines, mut ends_torn) = (HashSet::new(), HashMap::new(), false);
        let (mut reader, mut bytes) = (BufReader::new(&file), Vec::new());
        for number in 1.. {
            bytes.clear();
            if reader.read_until(b'\n', &mut bytes).map_err(|cause| refuse(&cause))? == 0 {
                break;
            }
            ends_torn = !bytes.ends_with(b"\n");
            let line = String::from_utf8_lossy(&bytes);
            let line = line.trim_start_matches('\u{feff}').trim();
            match serde_json::from_str::<Value>(line) {
                Ok(row) if row["scope"] == SCOPE => {
                    if let Ok(Some(key)) = Key::of(Row(&row), intake) {
                        rows.insert(key);
                        lines.entry(key.request).or_insert_with(|| line.to_owned());
                    }
                }
                Err(_) if is_cut_short(line) => {}
                _ => {
                    return Err(refuse(&format!(
                        "line {number} is not one that `teach` wrote; name a new file"
                    )));
                }
            }
        }
        Ok(Self { file, name, rows, lines, ends_torn })
    }

    pub(super) fn has(&self, key: Key) -> bool {
        self.rows.contains(&key)
    }

    /// A line that answers this request, with whatever facts.
    pub(super) fn to(&self, request: u128) -> Option<&str> {
        self.lines.get(&request).map(String::as_str)
    }

    /// Writes a teacher's answer as if it had been given where `asked` was.
    pub(super) fn append(
        &mut self,
        key: Key,
        answered: &Record,
        asked: Row,
        intake: &Intake,
    ) -> Result<(), Error> {
        let mut record = answered.clone();
        let label = |field| asked.label(field).map(str::to_owned);
        (record.game, record.agent) = (label("game"), label("agent"));
        record.kind = label("kind").unwrap_or(record.kind);
        // Training holds whole runs out, so each row keeps that of its game.
        record.run = match &asked.0["run"] {
            Value::Null => record.run,
            run => label("run").unwrap_or_else(|| run.to_string()),
        };
        let facts = intake
            .prepare(&asked.request(), &[])
            .map(|prepared| prepared.facts)
            .unwrap_or_default();
        (record.floor, record.facts) =
            (asked.floor(), Some(facts).filter(|facts| !facts.is_null()));
        if let Some(answers) = &mut record.answers {
            for (id, question) in Row(&json!(answered)).request().questions().iter() {
                let is_its_own = !record.decided.filled.iter().any(|filled| filled == id);
                let bare = record
                    .decided
                    .picks
                    .get(id)
                    .filter(|_| is_its_own && probabilities(question, &answers[id]).is_none());
                if let Some(pick) = bare {
                    answers[id] = certain(pick);
                }
            }
        }
        let line = format!("{}{}\n", if self.ends_torn { "\n" } else { "" }, json!(record));
        self.file
            .write_all(line.as_bytes())
            .map_err(Error::system(format!("write {}", self.name)))?;
        self.ends_torn = false;
        self.rows.insert(key);
        Ok(())
    }
}

/// Whether this is the start of a record, as a run that was killed leaves. A lone brace is not
/// taken for one, since that is how a file of indented JSON starts.
fn is_cut_short(line: &str) -> bool {
    const START: &str = r#"{"v":"#;
    line.starts_with(START) || (START.starts_with(line) && line != "{")
}

/// A chat model gives only its pick, and training needs probabilities.
fn certain(pick: &Pick) -> Value {
    match pick {
        Pick::YesNo(yes) => json!({"noul": f64::from(*yes)}),
        other => json!({"probabilities": {other.outcome(): 1.0}}),
    }
}
