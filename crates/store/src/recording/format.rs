//! A recording on any stream: a line that names the format, then a JSON line for each event.

use std::io::{self, BufRead, BufReader, Read, Write};

use playcall_core::replay::{Event, Tracks};
use serde_json::{Value, json};

const VERSION: u64 = 1;

/// Writes the line that a recording opens with.
pub fn write_header(stream: &mut impl Write) -> io::Result<()> {
    writeln!(stream, "{}", json!({"playcall": "recording", "v": VERSION}))
}

/// Writes one more event.
pub fn write_event(stream: &mut impl Write, event: &Event) -> io::Result<()> {
    serde_json::to_writer(&mut *stream, event)?;
    stream.write_all(b"\n")
}

/// Reads a whole recording. One that a crash cut off is good up to the cut, and a warning then
/// calls it `name`.
pub fn read(stream: impl Read, name: &str) -> io::Result<Tracks> {
    let mut stream = BufReader::new(stream);
    if let version @ 2.. = read_version(&mut stream)? {
        return Err(invalid(format!(
            "it is of version {version}; this release reads up to {VERSION}"
        )));
    }
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    // After a power cut, a file may end in zeros where the last writes should have been.
    let written = bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
    let mut is_cut_off = written < bytes.len();

    let mut tracks = Tracks::default();
    for event in serde_json::Deserializer::from_slice(&bytes[..written]).into_iter() {
        match event {
            Ok(event) => tracks.add(event),
            Err(error) if error.is_eof() => is_cut_off = true,
            Err(error) => return Err(invalid(format!("line {} is damaged", error.line() + 1))),
        }
    }
    if is_cut_off {
        tracing::warn!("{name} is cut off, and plays up to the cut");
    }
    Ok(tracks)
}

pub(super) fn read_version(stream: &mut impl BufRead) -> io::Result<u64> {
    let mut line = Vec::new();
    stream.take(256).read_until(b'\n', &mut line)?;
    let header: Value = serde_json::from_slice(&line).unwrap_or_default();
    header["v"]
        .as_u64()
        .filter(|_| header["playcall"] == "recording")
        .ok_or_else(|| invalid("it is not a recording"))
}

pub(super) fn invalid(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.into())
}
