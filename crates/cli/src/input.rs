//! A file, or standard input, as text.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use playcall::input::{Document, parse_each};
use playcall::understudy::{BadFile, Understudy};

use crate::failure::Failure;

const LARGEST_MIB: u64 = 64;

pub struct Input {
    pub name: String,
    pub text: String,
}

impl Input {
    /// `-`, or no path with something piped in, means standard input.
    pub fn read(path: Option<&Path>) -> Result<Self, Failure> {
        if path.is_none() && io::stdin().is_terminal() {
            return Err(Failure::BadInput("name a FILE, or - to read standard input".to_owned()));
        }
        let file = path.filter(|path| *path != Path::new("-"));
        let name = file.map_or("stdin".to_owned(), |path| path.display().to_string());
        let unread = Self { name, text: String::new() };

        let source: Box<dyn Read> = match file {
            Some(path) => Box::new(File::open(path).map_err(|cause| unread.bad(cause))?),
            None => Box::new(io::stdin()),
        };
        let (largest, mut bytes) = (LARGEST_MIB * 1024 * 1024, Vec::new());
        source.take(largest + 1).read_to_end(&mut bytes).map_err(|cause| unread.bad(cause))?;
        if bytes.len() as u64 > largest {
            return Err(unread.bad(format!("too large; the limit is {LARGEST_MIB} MiB")));
        }
        if Understudy::from_bytes(&bytes).err() != Some(BadFile::NotAnUnderstudy) {
            return Err(unread.bad("it is an understudy, and a file of text is wanted here"));
        }
        Ok(Self {
            text: playcall::input::decode(&bytes).map_err(|cause| unread.bad(cause))?,
            ..unread
        })
    }

    /// Its JSON values, read afresh one at a time. Parsed all at once, they could take forty times
    /// the memory that the text does.
    pub fn documents(&self) -> impl Iterator<Item = Result<Document<'_>, Failure>> {
        parse_each(&self.text).map(|document| document.map_err(|bad| self.bad(bad)))
    }

    /// Blames this input.
    pub fn bad(&self, problem: impl Display) -> Failure {
        Failure::BadInput(format!("{}: {problem}", self.name))
    }
}
