//! The history file: a JSON line for each decision, shared safely among processes.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use playcall_core::record::Record;
use rev_lines::RawRevLines;

/// A record as the file holds it.
#[derive(Clone, Debug)]
pub struct Line(Vec<u8>);

impl Line {
    /// Writes a record as one line of JSON.
    pub fn of(record: &Record) -> Self {
        let mut line = serde_json::to_vec(record).unwrap_or_default();
        line.push(b'\n');
        Self(line)
    }

    /// Its length in bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }
}

/// A history file and the older ones rotated out of it, `NAME.1` being the newest of those.
#[derive(Clone, Debug)]
pub struct HistoryFile {
    path: PathBuf,
    rotate_at: u64,
}

impl HistoryFile {
    /// The size past which a file is rotated.
    pub const ROTATE_AT: u64 = 32 * 1024 * 1024;
    /// How many rotated files are kept.
    pub const ROTATED_KEPT: usize = 3;

    /// The history at `path`, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), rotate_at: Self::ROTATE_AT }
    }

    /// Rotates at another size.
    #[must_use]
    pub fn rotating_at(self, bytes: u64) -> Self {
        Self { rotate_at: bytes, ..self }
    }

    /// Where the newest records are.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Appends records, creating the file and its folder if need be.
    pub fn append<'a>(&self, records: impl IntoIterator<Item = &'a Line>) -> io::Result<()> {
        let mut lines = records.into_iter().map(|line| &line.0[..]).collect::<Vec<_>>().concat();
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder)?;
        }
        // The lock is a file of its own, because rotating renames the history under its readers.
        let lock =
            File::options().create(true).append(true).read(true).open(self.sibling("lock"))?;
        lock.lock()?;
        let is_full = |file: fs::Metadata| {
            file.is_file() && file.len() > 0 && file.len() + lines.len() as u64 > self.rotate_at
        };
        if fs::metadata(&self.path).is_ok_and(is_full) {
            self.rotate()?;
        }
        let mut file = File::options().create(true).append(true).read(true).open(&self.path)?;
        if ends_torn(&mut file)? {
            lines.insert(0, b'\n');
        }
        file.write_all(&lines)
    }

    /// The last `count` records, oldest first. A line that is torn, or from a newer release, is
    /// passed over.
    pub fn last(&self, count: usize) -> io::Result<Vec<Record>> {
        let mut records = Vec::new();
        for path in (0..=Self::ROTATED_KEPT).map(|age| self.rotated(age)) {
            let file = match File::open(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                opened => opened?,
            };
            for line in RawRevLines::with_capacity(64 * 1024, file) {
                if records.len() == count {
                    break;
                }
                records.extend(read_line(&line?));
            }
        }
        records.reverse();
        Ok(records)
    }

    fn rotate(&self) -> io::Result<()> {
        for age in (0..Self::ROTATED_KEPT).rev() {
            match fs::rename(self.rotated(age), self.rotated(age + 1)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                renamed => renamed?,
            }
        }
        Ok(())
    }

    fn rotated(&self, age: usize) -> PathBuf {
        if age == 0 { self.path.clone() } else { self.sibling(&age.to_string()) }
    }

    fn sibling(&self, extension: &str) -> PathBuf {
        self.path.with_added_extension(extension)
    }
}

fn read_line(line: &[u8]) -> Option<Record> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    serde_json::from_slice::<Record>(line).ok().filter(|record| record.v <= Record::VERSION)
}

/// Whether a writer died partway through a line.
fn ends_torn(file: &mut File) -> io::Result<bool> {
    if file.metadata()?.len() == 0 {
        return Ok(false);
    }
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last != *b"\n")
}
