//! The rows of the files that `train` and `teach` read: history, requests, answers and cases.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use playcall::input::{self, BadLine};
use playcall::{BadRequest, Config, Record, Value};

use crate::failure::Failure;
use crate::input::Input;

/// Far longer than any line of history.
const LONGEST_LINE: u64 = 32 * 1024 * 1024;

pub type Take<'a> = &'a mut dyn FnMut(&Value) -> Result<(), BadRequest>;

/// Gives `take` each row of these files, or with none named, of the config's history.
pub fn read_all(named: &[PathBuf], config: &Config, take: Take) -> Result<(), Failure> {
    if named.is_empty() {
        let log = config.history_log();
        let mut files = log.files().iter().filter(|path| path.is_file());
        return files.try_for_each(|path| read_as_written(path, take));
    }
    for path in named {
        match is_history_as_written(path) {
            true => read_as_written(path, take)?,
            false => read_as_typed(&Input::read(Some(path))?, take)?,
        }
    }
    Ok(())
}

/// Whether it starts with a line of history, in UTF-8 and by itself. Such a file may be of any size,
/// since it is read a line at a time.
pub fn is_history_as_written(path: &Path) -> bool {
    let mut first = String::new();
    let read = |file: File| BufReader::new(file.take(LONGEST_LINE)).read_line(&mut first);
    path.is_file()
        && File::open(path).and_then(read).is_ok()
        && serde_json::from_str::<Record>(&first).is_ok()
}

fn read_as_written(path: &Path, take: Take) -> Result<(), Failure> {
    let bad = |problem: &dyn std::fmt::Display| {
        Failure::BadInput(format!("{}: {problem}", path.display()))
    };
    let (file, mut torn) = (File::open(path).map_err(|cause| bad(&cause))?, Torn::default());
    for (number, line) in (1..).zip(BufReader::new(file).split(b'\n')) {
        let line = line.map_err(|cause| bad(&cause))?;
        for row in input::parse_each(&String::from_utf8_lossy(&line)) {
            match row {
                Ok(row) => {
                    take(&row.value).map_err(|problem| bad(&format!("line {number}: {problem}")))?
                }
                Err(BadLine { problem, .. }) => torn.count(format!("line {number}: {problem}")),
            }
        }
    }
    torn.warn(&path.display().to_string());
    Ok(())
}

pub fn read_as_typed(input: &Input, take: Take) -> Result<(), Failure> {
    let (mut torn, mut is_history) = (Torn::default(), false);
    for row in input::parse_each(&input.text) {
        match row {
            Ok(row) => {
                is_history |= row.value["at_ms"].is_number();
                take(&row.value).map_err(|problem| input.bad(row.locate(problem)))?;
            }
            Err(bad) => torn.count(bad.to_string()),
        }
    }
    // A game that was killed leaves a torn line in its history. In a typed file it is a mistake.
    if let Some(first) = torn.first.as_ref().filter(|_| !is_history) {
        return Err(input.bad(first));
    }
    torn.warn(&input.name);
    Ok(())
}

#[derive(Default)]
struct Torn {
    first: Option<String>,
    lines: u64,
}

impl Torn {
    fn count(&mut self, problem: String) {
        self.first.get_or_insert(problem);
        self.lines += 1;
    }

    fn warn(self, file: &str) {
        if let Some(first) = self.first {
            tracing::warn!("{file}: {} torn, and passed over; the first is {first}", self.lines);
        }
    }
}
