use std::fs::{self, File};
use std::io::{self, BufReader, Seek, Write};
use std::path::Path;

use super::format::{invalid, read_version};

/// A file that one run alone may record to. It may hold an earlier recording, but nothing else,
/// and that stays whole until the first write.
#[derive(Debug)]
pub struct RecordingFile {
    file: File,
    holds_an_earlier_run: bool,
}

impl RecordingFile {
    /// Opens or creates the file at `path`.
    pub fn open(path: &Path) -> io::Result<Self> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let file = open_as_only_writer(path)?;
        let holds_an_earlier_run = file.metadata().is_ok_and(|own| own.is_file() && own.len() > 0);
        let opened = Self { file, holds_an_earlier_run };
        if holds_an_earlier_run {
            read_version(&mut BufReader::new(File::open(path)?))
                .map_err(|_| invalid("a file that is not a recording is there already"))?;
        }
        Ok(opened)
    }

    /// Whether writing to it will replace a recording.
    pub fn holds_an_earlier_run(&self) -> bool {
        self.holds_an_earlier_run
    }
}

#[cfg(not(windows))]
fn open_as_only_writer(path: &Path) -> io::Result<File> {
    let file = File::options().create(true).truncate(false).write(true).open(path)?;
    // Any number may write to a device or a pipe, and some file systems have no locks.
    if file.metadata()?.is_file() && matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        return Err(io::Error::new(io::ErrorKind::ResourceBusy, "another run is recording to it"));
    }
    Ok(file)
}

/// A lock on Windows would keep readers out too.
#[cfg(windows)]
fn open_as_only_writer(path: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    File::options().create(true).truncate(false).write(true).share_mode(FILE_SHARE_READ).open(path)
}

impl Write for RecordingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.holds_an_earlier_run {
            self.file.set_len(0)?;
            self.file.rewind()?;
            self.holds_an_earlier_run = false;
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for RecordingFile {
    fn drop(&mut self) {
        // Closing the file would not do, if a forked process has a copy of it.
        _ = self.file.unlock();
    }
}
