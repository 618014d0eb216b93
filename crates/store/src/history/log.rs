//! Searching history, newest first, however large it is and while games go on writing it.

use std::fmt;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use playcall_core::record::{Filter, Record};
use serde::{Deserialize, Serialize};

use super::backward::Backward;

/// Enough of a first line to hold its time, its run and its number.
const BYTES_THAT_NAME_A_FILE: u64 = 256;

/// Files of history, read as one.
#[derive(Clone, Debug)]
pub struct Log {
    oldest_first: Vec<PathBuf>,
}

/// A point in a log, which stays the same as its files grow and are rotated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// A hash of how the file starts.
    file: u32,
    offset: u64,
}

/// What to look for, and when to stop.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Search {
    filter: Filter,
    before: Option<Place>,
    after: Vec<Place>,
    most: Option<usize>,
    most_bytes: Option<usize>,
    time: Option<Duration>,
}

/// What one search found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Page {
    /// The newest first.
    pub records: Vec<Record>,
    /// Where to [go on from](Search::before), unless it reached the oldest line.
    pub rest: Option<Place>,
    /// How far it has come through the files, from 0 to 1.
    pub share_searched: f64,
    /// Where the files ended, for finding [what is added](Search::after).
    pub ends: Vec<Place>,
    /// The lines that it could not read.
    pub torn: Option<Torn>,
}

/// Lines that are not records: torn by a crash, or from a newer release.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Torn {
    /// The file of the first that was met.
    pub file: PathBuf,
    /// Its line, from 1.
    pub line: usize,
    /// How many there are in all.
    pub count: usize,
}

struct Opened<'a> {
    path: &'a Path,
    file: File,
    end: Place,
}

impl Search {
    /// For every record.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only those that match.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Stops once it has found so many.
    pub fn most(self, records: usize) -> Self {
        Self { most: Some(records), ..self }
    }

    /// Stops once their lines add up to so much.
    pub fn most_bytes(self, bytes: usize) -> Self {
        Self { most_bytes: Some(bytes), ..self }
    }

    /// Stops once it has taken so long.
    pub fn for_at_most(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Goes on from an earlier page's [`rest`](Page::rest).
    pub fn before(self, place: Place) -> Self {
        Self { before: Some(place), ..self }
    }

    /// Looks only at what was added since an earlier page's [`ends`](Page::ends).
    pub fn after(self, ends: Vec<Place>) -> Self {
        Self { after: ends, ..self }
    }
}

impl Log {
    /// These files, oldest first. One that is missing is taken as empty.
    pub fn of_files(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { oldest_first: paths.into_iter().map(Into::into).collect() }
    }

    /// Its files, oldest first.
    pub fn files(&self) -> &[PathBuf] {
        &self.oldest_first
    }

    /// Reads back from the newest line. It holds only what it finds.
    pub fn search(&self, search: &Search) -> io::Result<Page> {
        let (started, files, may_match) =
            (Instant::now(), self.open()?, search.filter.quick_test());
        let ends = files.iter().map(|opened| opened.end).collect();
        let (mut page, mut bytes_found) =
            (Page { ends, share_searched: 1.0, ..Page::default() }, 0);
        let first = match search.before {
            // If its file has been rotated away, so has all that is older.
            Some(before) => files
                .iter()
                .position(|opened| opened.end.file == before.file)
                .unwrap_or(files.len()),
            None => 0,
        };
        for (age, opened) in files.iter().enumerate().skip(first) {
            let within = |place: &Place| {
                (place.file == opened.end.file).then_some(place.offset.min(opened.end.offset))
            };
            let end = search.before.iter().find_map(within).unwrap_or(opened.end.offset);
            let start = search.after.iter().find_map(within).unwrap_or(0).min(end);
            let mut lines = Backward::new(&opened.file, start..end);
            while let Some((offset, line)) = lines.next_line().map_err(naming(opened.path))? {
                let is_done = search.most.is_some_and(|most| page.records.len() >= most)
                    || search.most_bytes.is_some_and(|most| bytes_found >= most)
                    || search.time.is_some_and(|time| started.elapsed() >= time);
                if is_done {
                    let offset = offset + line.len() as u64;
                    let size =
                        |files: &[Opened]| files.iter().map(|each| each.end.offset).sum::<u64>();
                    page.share_searched =
                        1.0 - (offset + size(&files[age + 1..])) as f64 / size(&files) as f64;
                    page.rest = Some(Place { offset, ..opened.end });
                    return Ok(page);
                }
                let text =
                    str::from_utf8(line).map(|text| text.trim_start_matches('\u{feff}').trim());
                let is_whole = line.ends_with(b"\n");
                if text.is_ok_and(|text| text.is_empty() || is_whole && !may_match(text)) {
                    continue;
                }
                match text.ok().and_then(read_record) {
                    Some(record) if search.filter.matches(&record) => {
                        bytes_found += line.len();
                        page.records.push(record);
                    }
                    Some(_) => {}
                    None => {
                        if !is_whole {
                            // A game may be writing it now, so the next look starts with it.
                            page.ends[age].offset = offset;
                        }
                        page.count_torn(opened, offset)?;
                    }
                }
            }
        }
        Ok(page)
    }

    /// The newest first. All are opened at once, since a rotation would rename them meanwhile.
    fn open(&self) -> io::Result<Vec<Opened<'_>>> {
        let mut all: Vec<Opened> = Vec::new();
        for path in self.oldest_first.iter().rev() {
            let file = match File::open(path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                opened => opened.map_err(naming(path))?,
            };
            let mut end = end_of(&file).map_err(naming(path))?;
            while all.iter().any(|other| other.end.file == end.file) {
                end.file = end.file.wrapping_add(1);
            }
            all.push(Opened { path, file, end });
        }
        Ok(all)
    }
}

impl Page {
    fn count_torn(&mut self, opened: &Opened, offset: u64) -> io::Result<()> {
        if let Some(torn) = &mut self.torn {
            torn.count += 1;
            return Ok(());
        }
        (&opened.file).rewind()?;
        let (mut before, mut line) = (BufReader::new((&opened.file).take(offset)), 1);
        while before.skip_until(b'\n')? > 0 {
            line += 1;
        }
        self.torn = Some(Torn { file: opened.path.to_owned(), line, count: 1 });
        Ok(())
    }
}

impl fmt::Display for Torn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, count } = self;
        write!(
            f,
            "{}: line {line}: it is torn, or is not a line of history, and was passed over",
            file.display()
        )?;
        match count {
            1 => Ok(()),
            _ => write!(f, ", as were {} more", count - 1),
        }
    }
}

fn end_of(file: &File) -> io::Result<Place> {
    let (mut start, mut hasher) = (Vec::new(), DefaultHasher::new());
    BufReader::new(file.take(BYTES_THAT_NAME_A_FILE)).read_until(b'\n', &mut start)?;
    hasher.write(start.trim_ascii_end());
    Ok(Place { file: hasher.finish() as u32, offset: file.metadata()?.len() })
}

fn read_record(line: &str) -> Option<Record> {
    serde_json::from_str::<Record>(line).ok().filter(|record| record.v <= Record::VERSION)
}

fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |cause| io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
}
