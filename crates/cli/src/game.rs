//! The files that people write for a game, each with its problems and their lines.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use playcall::guides::Vocabulary;
use playcall::input::{self, Document};
use playcall::{Config, Problem, Severity, Value};
use serde::Serialize;

use crate::failure::Failure;
use crate::input::Input;

/// A problem, and where it is.
#[derive(Serialize)]
pub struct Finding {
    pub severity: Severity,
    file: Option<String>,
    line: Option<usize>,
    path: String,
    message: String,
    /// How many more lines of the file have the same warning.
    #[serde(skip_serializing_if = "is_zero")]
    repeats: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Keeps each warning to the first line that has it.
#[derive(Default)]
pub struct Warned(HashMap<(Option<String>, String), usize>);

impl Warned {
    pub fn add(&mut self, finding: Finding, all: &mut Vec<Finding>) {
        if !finding.is_error() {
            let place =
                self.0.entry((finding.file.clone(), finding.message.clone())).or_insert(all.len());
            if let Some(first) = all.get_mut(*place) {
                first.repeats += usize::from(first.line != finding.line);
                return;
            }
        }
        all.push(finding);
    }
}

impl Finding {
    pub fn anywhere(problem: &Problem) -> Self {
        Self {
            severity: problem.severity,
            file: None,
            line: None,
            path: problem.what.path().join("."),
            message: problem.to_string(),
            repeats: 0,
        }
    }

    pub fn within(file: &str, document: &Document, problem: &Problem) -> Self {
        Self {
            file: Some(file.to_owned()),
            line: Some(document.locate(problem.what.clone()).line),
            ..Self::anywhere(problem)
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl From<Failure> for Finding {
    fn from(failure: Failure) -> Self {
        let (Failure::BadInput(message) | Failure::Other(message)) = failure else {
            return Self::anywhere(&Problem::error(&[], ""));
        };
        Self::anywhere(&Problem::error(&[], message))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((file, line)) = self.file.as_ref().zip(self.line) {
            write!(f, "{file}: line {line}: ")?;
        }
        match self.repeats {
            0 => f.write_str(&self.message),
            1 => write!(f, "{} (and on 1 more line)", self.message),
            more => write!(f, "{} (and on {more} more lines)", self.message),
        }
    }
}

/// Reads a file that holds one JSON value, and has `judge` make something of it.
pub fn read<T>(
    path: &Path,
    findings: &mut Vec<Finding>,
    judge: impl FnOnce(&Value) -> (Option<T>, Vec<Problem>),
) -> Option<T> {
    let input = Input::read(Some(path)).map_err(|failure| findings.push(failure.into())).ok()?;
    let document =
        input::parse(&input.text).map_err(|bad| findings.push(input.bad(bad).into())).ok()?;
    let (made, problems) = judge(&document.value);
    findings
        .extend(problems.iter().map(|problem| Finding::within(&input.name, &document, problem)));
    made
}

pub fn vocabulary(agents_json: &Path, findings: &mut Vec<Finding>) -> Option<Vocabulary> {
    read(agents_json, findings, Vocabulary::read)
}

/// A game's folder, by its name in the config or by its path.
pub fn folder(config: &Config, game: &str) -> Result<PathBuf, Failure> {
    let configured =
        config.game_folders().find(|(name, _)| *name == game).map(|(_, folder)| folder);
    let folder = configured.or(Some(Path::new(game)).filter(|path| path.is_dir()));
    let unknown = || {
        Failure::BadInput(format!(
            "{game:?} is neither a folder nor a game with a `dir` under [games] in the config"
        ))
    };
    folder.map(Path::to_owned).ok_or_else(unknown)
}
