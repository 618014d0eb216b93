//! A model's place in the Hugging Face cache, laid out as the hub's own clients do it, so that one
//! copy serves them all.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::{env, io};

use super::pinned::{PinnedFile, PinnedModel};

pub(super) struct Cache {
    blobs: PathBuf,
    snapshot: PathBuf,
    locks: PathBuf,
}

/// The right to download one file, until it is dropped.
pub(super) struct Lock(File);

/// The cache's folder, by the variables that the hub's own clients read.
pub(super) fn usual_folder() -> Option<PathBuf> {
    let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let caches = || folder("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let home = || folder("HF_HOME").or_else(|| Some(caches()?.join("huggingface")));
    folder("HF_HUB_CACHE")
        .or_else(|| folder("HUGGINGFACE_HUB_CACHE"))
        .or_else(|| Some(home()?.join("hub")))
}

impl Cache {
    pub(super) fn new(folder: &Path, model: &PinnedModel) -> Self {
        let name = format!("models--{}", model.name.replace('/', "--"));
        Self {
            blobs: folder.join(&name).join("blobs"),
            snapshot: folder.join(&name).join("snapshots").join(model.revision),
            locks: folder.join(".locks").join(name),
        }
    }

    /// The folder in which the model's files go by their own names.
    pub(super) fn snapshot(&self) -> &Path {
        &self.snapshot
    }

    pub(super) fn finished(&self, file: &PinnedFile) -> PathBuf {
        self.snapshot.join(file.name)
    }

    /// Where a download grows. It outlives a failure, so that the next one can resume.
    pub(super) fn unfinished(&self, file: &PinnedFile) -> PathBuf {
        self.blobs.join(format!("{}.incomplete", file.blob))
    }

    /// `None` while another process holds it.
    pub(super) fn try_lock(&self, file: &PinnedFile) -> io::Result<Option<Lock>> {
        for folder in [&self.blobs, &self.snapshot, &self.locks] {
            fs::create_dir_all(folder)?;
        }
        let lock = File::create(self.locks.join(format!("{}.lock", file.blob)))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Lock(lock))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause),
        }
    }

    /// Moves a download that has been checked into its place.
    pub(super) fn finish(&self, file: &PinnedFile, _: &Lock) -> io::Result<()> {
        let (blob, finished) = (self.blobs.join(file.blob), self.finished(file));
        fs::rename(self.unfinished(file), &blob)?;
        _ = fs::remove_file(&finished);
        #[cfg(unix)]
        if std::os::unix::fs::symlink(Path::new("../../blobs").join(file.blob), &finished).is_ok() {
            return Ok(());
        }
        // Where there are no links, the hub's clients keep the file itself in the snapshot.
        fs::rename(blob, finished)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing the file would not do, if a forked process has a copy of it.
        _ = self.0.unlock();
    }
}
