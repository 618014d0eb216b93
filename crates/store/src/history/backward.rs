//! A file's lines from the last to the first, each with its offset, in bounded memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

const BLOCK: u64 = 256 * 1024;
/// Far longer than any record. Only the start of a longer line is kept.
const LONGEST_LINE: usize = 32 * 1024 * 1024;

pub(super) struct Backward<'a> {
    file: &'a File,
    /// The part of the file that has yet to be read.
    unread: Range<u64>,
    /// What follows that, of which the first `pending` bytes have yet to be given.
    buffer: Vec<u8>,
    pending: usize,
}

impl<'a> Backward<'a> {
    /// The part starts where a line does.
    pub(super) fn new(file: &'a File, part: Range<u64>) -> Self {
        Self { file, unread: part, buffer: Vec::new(), pending: 0 }
    }

    /// With its line break, which only the very last can lack.
    pub(super) fn next_line(&mut self) -> io::Result<Option<(u64, &[u8])>> {
        loop {
            let before_its_break = &self.buffer[..self.pending.saturating_sub(1)];
            let start = match memchr::memrchr(b'\n', before_its_break) {
                Some(at) => at + 1,
                None if !self.unread.is_empty() => {
                    self.read_a_block()?;
                    continue;
                }
                None if self.pending == 0 => return Ok(None),
                None => 0,
            };
            let end = std::mem::replace(&mut self.pending, start);
            return Ok(Some((self.unread.end + start as u64, &self.buffer[start..end])));
        }
    }

    fn read_a_block(&mut self) -> io::Result<()> {
        // A long line doubles the block, so that it is not copied again and again.
        let size = BLOCK.max(self.pending as u64).min(self.unread.end - self.unread.start);
        self.unread.end -= size;
        let mut block = vec![0; size as usize];
        self.file.seek(SeekFrom::Start(self.unread.end))?;
        self.file.read_exact(&mut block)?;
        block.extend_from_slice(&self.buffer[..self.pending.min(LONGEST_LINE)]);
        (self.pending, self.buffer) = (block.len(), block);
        Ok(())
    }
}
