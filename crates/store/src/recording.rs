//! A recording's file: a line that names the format, then a JSON line for each event.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use playcall_core::replay::{Event, Tracks};
use serde_json::{Value, json};

const VERSION: u64 = 1;

/// A recording that is being written.
#[derive(Debug)]
pub struct RecordingFile(BufWriter<File>);

impl RecordingFile {
    /// Starts a recording at `path`. It replaces an earlier recording, but no other file.
    pub fn create(path: &Path) -> io::Result<Self> {
        if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            version_of(&mut BufReader::new(File::open(path)?))
                .map_err(|_| invalid("a file that is not a recording is there already"))?;
        }
        path.parent().map(fs::create_dir_all).transpose()?;
        let mut file = BufWriter::new(File::create(path)?);
        writeln!(file, "{}", json!({"playcall": "recording", "v": VERSION}))?;
        file.flush().map(|()| Self(file))
    }

    /// Appends events, and hands them to the system.
    pub fn append(&mut self, events: impl IntoIterator<Item = Event>) -> io::Result<()> {
        for event in events {
            serde_json::to_writer(&mut self.0, &event)?;
            self.0.write_all(b"\n")?;
        }
        self.0.flush()
    }

    /// Reads a whole recording. One that a crash cut off is good up to the cut.
    pub fn read(path: &Path) -> io::Result<Tracks> {
        let mut file = BufReader::new(File::open(path)?);
        if let version @ 2.. = version_of(&mut file)? {
            return Err(invalid(format!(
                "it is of version {version}; this release reads up to {VERSION}"
            )));
        }
        let mut tracks = Tracks::default();
        for event in serde_json::Deserializer::from_reader(file).into_iter() {
            match event {
                Ok(event) => tracks.add(event),
                Err(error) if error.is_eof() => {
                    tracing::warn!("{} is cut off, and plays up to the cut", path.display());
                    break;
                }
                Err(error) if error.is_io() => return Err(error.into()),
                Err(error) => return Err(invalid(format!("line {} is damaged", error.line() + 1))),
            }
        }
        Ok(tracks)
    }
}

fn version_of(file: &mut impl BufRead) -> io::Result<u64> {
    let mut line = Vec::new();
    file.take(256).read_until(b'\n', &mut line)?;
    let header: Value = serde_json::from_slice(&line).unwrap_or_default();
    header["v"]
        .as_u64()
        .filter(|_| header["playcall"] == "recording")
        .ok_or_else(|| invalid("it is not a recording"))
}

fn invalid(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.into())
}
