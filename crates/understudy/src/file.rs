//! An understudy's file: a mark, a version, a checksum, then its skills in postcard's encoding.

use xxhash_rust::xxh3::xxh3_64;

use crate::skill::Skill;

/// The line ends show a file that was checked out or sent as text.
const MARK: &[u8] = b"PLAYCALL UNDERSTUDY\0\r\n\n";
const NAME: &[u8] = b"PLAYCALL UNDERSTUDY";
const VERSION: u32 = 1;

/// Why bytes are not an understudy that can be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadFile {
    /// They are some other sort of file.
    #[error("it is not an understudy; `playcall train` makes one")]
    NotAnUnderstudy,
    /// A later release wrote them, in this version of the format.
    #[error("it is of version {0}; this release reads up to {VERSION}")]
    Newer(u32),
    /// They have been cut short or changed.
    #[error("it is damaged; copy it again, as a binary file, or train it again")]
    Damaged,
}

pub(crate) fn write(skills: &[Skill]) -> Vec<u8> {
    let body = postcard::to_allocvec(skills).unwrap_or_default();
    [MARK, &VERSION.to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body].concat()
}

pub(crate) fn read(bytes: &[u8]) -> Result<Vec<Skill>, BadFile> {
    let unmarked =
        if bytes.starts_with(NAME) { BadFile::Damaged } else { BadFile::NotAnUnderstudy };
    let (version, rest) =
        bytes.strip_prefix(MARK).ok_or(unmarked)?.split_first_chunk().ok_or(BadFile::Damaged)?;
    match u32::from_le_bytes(*version) {
        VERSION => {}
        0 => return Err(BadFile::Damaged),
        newer => return Err(BadFile::Newer(newer)),
    }
    let whole = rest
        .split_first_chunk()
        .filter(|(checksum, body)| xxh3_64(body).to_le_bytes() == **checksum);
    let skills = whole.and_then(|(_, body)| postcard::from_bytes::<Vec<Skill>>(body).ok());
    skills.filter(|skills| skills.iter().all(Skill::is_sound)).ok_or(BadFile::Damaged)
}
