//! An understudy's file: a mark, a version, a checksum, then its contents in postcard's encoding.

mod first_version;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::corrections::Corrections;
use crate::practised::Practised;
use crate::taught::Taught;

/// The line ends show a file that was checked out or sent as text.
const MARK: &[u8] = b"PLAYCALL UNDERSTUDY\0\r\n\n";
const NAME: &[u8] = b"PLAYCALL UNDERSTUDY";
const VERSION: u32 = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub(crate) taught: Vec<Taught>,
    /// The first that fits an ask answers it.
    pub(crate) practised: Vec<Practised>,
    pub(crate) corrections: Vec<Corrections>,
    /// `None` for a file that does not work from the floor's pick.
    pub(crate) plays: Option<Plays>,
    /// The rule `skill`, for an ask that sets none.
    pub(crate) skill: Option<f64>,
    /// Whether its latest practice was toward a low score.
    pub(crate) minimises: bool,
}

/// How a practised file picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Plays {
    /// As the script does, but for any corrections. What it has learned is kept only for a later practice to go on from.
    Script,
    /// Its highest answer.
    Highest,
    /// A draw by its probabilities.
    Drawn,
}

impl Contents {
    fn is_sound(&self) -> bool {
        self.taught.iter().all(Taught::is_sound)
            && self.practised.iter().all(Practised::is_sound)
            && self.corrections.iter().all(Corrections::is_sound)
            && self.skill.is_none_or(|skill| (0.0..=1.0).contains(&skill))
    }
}

/// Why bytes are not an understudy that can be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadFile {
    /// They are some other sort of file.
    #[error("it is not an understudy; `playcall train` makes one, as does `playcall practice`")]
    NotAnUnderstudy,
    /// A later release wrote them, in this version of the format.
    #[error("it is of version {0}; this release reads up to {VERSION}")]
    Newer(u32),
    /// They have been cut short or changed.
    #[error("it is damaged; copy it again, as a binary file, or train it again")]
    Damaged,
}

pub(crate) fn write(contents: &Contents) -> Vec<u8> {
    let body = postcard::to_allocvec(contents).unwrap_or_default();
    [MARK, &VERSION.to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body].concat()
}

pub(crate) fn read(bytes: &[u8]) -> Result<Contents, BadFile> {
    let unmarked =
        if bytes.starts_with(NAME) { BadFile::Damaged } else { BadFile::NotAnUnderstudy };
    let (version, rest) =
        bytes.strip_prefix(MARK).ok_or(unmarked)?.split_first_chunk().ok_or(BadFile::Damaged)?;
    let version = u32::from_le_bytes(*version);
    if version > VERSION {
        return Err(BadFile::Newer(version));
    }
    let (_, body) = rest
        .split_first_chunk()
        .filter(|(checksum, body)| xxh3_64(body).to_le_bytes() == **checksum)
        .ok_or(BadFile::Damaged)?;
    let contents = match version {
        1 => first_version::read(body).map(|taught| Contents { taught, ..Contents::default() }),
        VERSION => postcard::from_bytes(body).ok(),
        _ => None,
    };
    contents.filter(Contents::is_sound).ok_or(BadFile::Damaged)
}
