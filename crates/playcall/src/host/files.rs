//! The files that a config or a builder names, as a host's sink and streams.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use playcall_core::record::Record;
use playcall_core::replay::Tracks;
use playcall_store::HistoryFile;
use playcall_store::recording::{self, RecordingFile};

use crate::Error;
use crate::worker::{HistorySink, RecordingWriter};

const STREAM: &str = "the stream";

impl HistorySink for HistoryFile {
    fn append(&mut self, lines: &[&str]) -> io::Result<()> {
        HistoryFile::append(self, lines).map_err(|cause| naming(self, &cause))
    }

    fn last(&mut self, count: usize) -> io::Result<Vec<Record>> {
        HistoryFile::last(self, count)
    }
}

fn naming(file: &HistoryFile, cause: &io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("{}: {cause}", file.path().display()))
}

/// Where a run is to be recorded, or replayed from.
pub(crate) enum RecordingPlan {
    ToFile(PathBuf),
    ToStream(Box<dyn Write + Send + Sync>),
    FromFile(PathBuf),
    FromStream(Box<dyn Read + Send + Sync>),
}

pub(crate) enum Recording {
    Writing(Arc<RecordingWriter>),
    Playing(Mutex<Tracks>),
}

impl RecordingPlan {
    pub(crate) fn is_replay(&self) -> bool {
        matches!(self, Self::FromFile(_) | Self::FromStream(_))
    }

    pub(crate) fn open(self) -> Result<Recording, Error> {
        let writing = |writer| Recording::Writing(Arc::new(writer));
        let playing = |tracks| Recording::Playing(Mutex::new(tracks));
        match self {
            Self::ToFile(path) => {
                let name = path.display().to_string();
                let start = |file: RecordingFile| {
                    let replaces_a_recording = file.holds_an_earlier_run();
                    RecordingWriter::start(name.clone(), Box::new(file), replaces_a_recording)
                };
                let writer = RecordingFile::open(&path).and_then(start);
                writer.map(writing).map_err(Error::file("record to", &name))
            }
            Self::ToStream(stream) => RecordingWriter::start(STREAM.to_owned(), stream, false)
                .map(writing)
                .map_err(Error::file("record to", STREAM)),
            Self::FromFile(path) => {
                let name = path.display().to_string();
                let tracks = File::open(&path).and_then(|file| recording::read(file, &name));
                tracks.map(playing).map_err(Error::file("replay", &name))
            }
            Self::FromStream(stream) => {
                recording::read(stream, STREAM).map(playing).map_err(Error::file("replay", STREAM))
            }
        }
    }
}

impl Recording {
    pub(crate) fn writer(&self) -> Option<&Arc<RecordingWriter>> {
        match self {
            Self::Writing(writer) => Some(writer),
            Self::Playing(_) => None,
        }
    }
}
