//! What a game prints, which goes to files so that it can never block on a pipe.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rev_lines::RawRevLines;
use tempfile::TempDir;

pub(crate) struct Output(TempDir);

impl Output {
    pub(crate) const STREAMS: [&str; 2] = ["stdout", "stderr"];

    pub(super) fn new() -> io::Result<Self> {
        tempfile::tempdir().map(Self)
    }

    /// It holds the two streams, and the game's history.
    pub(crate) fn folder(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn history(&self) -> PathBuf {
        self.folder().join("history.jsonl")
    }

    /// For appending, so that the file can be emptied while the game runs.
    pub(super) fn open(&self, stream: &str) -> io::Result<File> {
        File::options().create(true).append(true).open(self.folder().join(stream))
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        Self::STREAMS.iter().try_for_each(|name| File::create(self.folder().join(name)).map(drop))
    }

    pub(super) fn last_line(&self) -> String {
        self.last_lines("stdout").next().unwrap_or_default()
    }

    /// The numbers in its last line, if that is a JSON object.
    pub(crate) fn figures(&self) -> BTreeMap<String, f64> {
        let line = self.last_line();
        let last = playcall::input::parse(&line).map(|document| document.value).unwrap_or_default();
        let fields = last.as_object().into_iter().flatten();
        fields.filter_map(|(name, value)| Some((name.clone(), value.as_f64()?))).collect()
    }

    /// Several lines, since a panic or a traceback does not end with its cause.
    pub(super) fn with_last_words(&self, failure: String) -> String {
        let lines = self.last_lines("stderr").take(4).chain(self.last_lines("stdout").take(1));
        let mut words = Vec::from_iter(lines.map(|line| quoted(&line)).chain([failure]));
        words.reverse();
        words.join("\n")
    }

    /// Those that are not blank, the last first.
    fn last_lines(&self, stream: &str) -> impl Iterator<Item = String> + use<> {
        let file = File::open(self.folder().join(stream));
        let lines = file.into_iter().flat_map(RawRevLines::new).map_while(Result::ok);
        lines
            .map(|line| String::from_utf8_lossy(&line).trim().to_owned())
            .filter(|line| !line.is_empty())
    }
}

pub(super) fn quoted(line: &str) -> String {
    line.chars().take(200).collect()
}
