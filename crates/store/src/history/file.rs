//! The history file: a JSON line for each decision, shared safely among processes.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use playcall_core::record::Record;

use super::{Log, Search};

/// Writers hold the lock for a moment. One that holds it for this long is stuck.
const LONGEST_WAIT_FOR_THE_LOCK: Duration = Duration::from_secs(1);

/// A record as one line of JSON, with no line break.
#[derive(Clone, Debug)]
pub struct Line(String);

impl Line {
    /// Writes a record.
    pub fn of(record: &Record) -> Self {
        Self(serde_json::to_string(record).unwrap_or_default())
    }
}

impl AsRef<str> for Line {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

/// A history file and the older ones rotated out of it, `NAME.1` being the newest of those.
#[derive(Debug)]
pub struct HistoryFile {
    path: PathBuf,
    rotate_at: u64,
    could_not_rotate: AtomicBool,
}

impl HistoryFile {
    /// The size past which a file is rotated.
    pub const ROTATE_AT: u64 = 32 * 1024 * 1024;
    /// How many rotated files are kept.
    pub const ROTATED_KEPT: usize = 3;

    /// The history at `path`, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), rotate_at: Self::ROTATE_AT, could_not_rotate: false.into() }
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

    /// Appends lines, creating the file and its folder if need be. If another process keeps the
    /// lock, it fails with [`WouldBlock`](io::ErrorKind::WouldBlock) and has written nothing.
    pub fn append(&self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        let mut text = String::new();
        for line in lines {
            text.extend([line.as_ref(), "\n"]);
        }
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder)?;
        }
        let lock = self.lock()?;
        let written = self.write(text);
        // Closing the file would not do, if a forked process has a copy of it.
        _ = lock.unlock();
        written
    }

    /// The lock is a file of its own, because rotating renames the history under its readers.
    fn lock(&self) -> io::Result<File> {
        let path = self.sibling("lock");
        let lock = File::options().create(true).append(true).read(true).open(&path)?;
        let started = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::Error(cause)) => return Err(cause),
                Err(TryLockError::WouldBlock) if started.elapsed() < LONGEST_WAIT_FOR_THE_LOCK => {
                    thread::sleep(Duration::from_millis(1));
                }
                Err(TryLockError::WouldBlock) => {
                    let problem = format!("another process holds {}", path.display());
                    return Err(io::Error::new(io::ErrorKind::WouldBlock, problem));
                }
            }
        }
    }

    fn write(&self, mut text: String) -> io::Result<()> {
        let is_full = |file: fs::Metadata| {
            file.is_file() && file.len() > 0 && file.len() + text.len() as u64 > self.rotate_at
        };
        if fs::metadata(&self.path).is_ok_and(is_full) {
            let rotated = self.rotate();
            let has_warned = self.could_not_rotate.swap(rotated.is_err(), Ordering::Relaxed);
            if let (Err(cause), false) = (rotated, has_warned) {
                tracing::warn!(
                    "{} cannot be rotated, and goes on growing: {cause}",
                    self.path.display()
                );
            }
        }
        let mut file = File::options().create(true).append(true).read(true).open(&self.path)?;
        if ends_torn(&mut file)? {
            text.insert(0, '\n');
        }
        file.write_all(text.as_bytes())
    }

    /// The last `count` records, oldest first. A line that is torn, or from a newer release, is
    /// passed over.
    pub fn last(&self, count: usize) -> io::Result<Vec<Record>> {
        let mut records = self.log().search(&Search::new().most(count))?.records;
        records.reverse();
        Ok(records)
    }

    /// It and its rotated files, for reading.
    pub fn log(&self) -> Log {
        let rotated = (1..=Self::ROTATED_KEPT).rev().map(|age| self.rotated(age));
        Log::of_files(rotated.filter(|path| !path.is_dir()).chain([self.path.clone()]))
    }

    /// Moves each file up by one, as far as the first gap. The oldest is only set aside until all
    /// the rest have moved, so that a failure can be undone and deletes nothing.
    fn rotate(&self) -> io::Result<()> {
        let mut places = Vec::new();
        for path in (0..=Self::ROTATED_KEPT).map(|age| self.rotated(age)) {
            if path.is_dir() {
                return Err(io::Error::other(format!("{} is a folder", path.display())));
            }
            places.push(path);
        }
        let set_aside = self.sibling("oldest");
        match places.iter().position(|path| !path.exists()) {
            Some(gap) => places.truncate(gap + 1),
            None => places.push(set_aside.clone()),
        }
        shift(&places, |from, to| fs::rename(from, to))?;
        _ = fs::remove_file(set_aside);
        Ok(())
    }

    fn rotated(&self, age: usize) -> PathBuf {
        if age == 0 { self.path.clone() } else { self.sibling(&age.to_string()) }
    }

    fn sibling(&self, extension: &str) -> PathBuf {
        self.path.with_added_extension(extension)
    }
}

/// Moves the file at each place to the next, last first. If one move fails, it undoes the others.
fn shift(places: &[PathBuf], rename: impl Fn(&Path, &Path) -> io::Result<()>) -> io::Result<()> {
    for to in (1..places.len()).rev() {
        if let Err(cause) = rename(&places[to - 1], &places[to]) {
            for back in to..places.len() - 1 {
                rename(&places[back + 1], &places[back])?;
            }
            return Err(cause);
        }
    }
    Ok(())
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

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::{fs, io};

    /// As on Windows, where a file that is open cannot be renamed.
    #[test]
    fn whichever_rename_fails_every_file_is_put_back() {
        let folder = tempfile::tempdir().unwrap();
        let places = ["now", "1", "2", "3", "oldest"].map(|name| folder.path().join(name));
        let files = &places[..4];
        for (age, file) in files.iter().enumerate() {
            fs::write(file, age.to_string()).unwrap();
        }
        for held_open in files {
            let rename = |from: &Path, to: &Path| match from == held_open {
                true => Err(io::Error::other("it is open")),
                false => fs::rename(from, to),
            };
            assert!(super::shift(&places, rename).is_err());
            let texts = files.iter().map(|file| fs::read_to_string(file).unwrap());
            assert_eq!(texts.collect::<String>(), "0123");
        }
    }
}
