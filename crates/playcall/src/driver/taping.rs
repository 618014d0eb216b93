//! Gets a recording's events from the game's thread to its file.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::Sender;
use parking_lot::Mutex;
use playcall_core::replay::Draft;
use playcall_store::RecordingFile;

use crate::Error;

/// The writer looks in by itself, so that no tick has to wake it.
const WRITE_EVERY: Duration = Duration::from_millis(100);
const MOST_WAITING_BYTES: usize = 256 * 1024 * 1024;

pub(crate) struct Taping {
    shared: Arc<Shared>,
    /// Dropping the sender stops the thread.
    writer: Option<(Sender<()>, JoinHandle<()>)>,
}

struct Shared {
    path: PathBuf,
    waiting: Mutex<Waiting>,
    /// A recording with a gap would replay wrongly, so the first failure ends it.
    file: Mutex<io::Result<RecordingFile>>,
}

#[derive(Default)]
struct Waiting {
    drafts: Vec<Draft>,
    bytes: usize,
}

impl Taping {
    pub(crate) fn start(path: &Path, has_threads: bool) -> Result<Self, Error> {
        let file = RecordingFile::create(path).map_err(Error::file("record to", path))?;
        let shared = Arc::new(Shared {
            path: path.to_owned(),
            waiting: Mutex::default(),
            file: Mutex::new(Ok(file)),
        });
        let (running, stopped) = crossbeam_channel::bounded::<()>(0);
        let own = shared.clone();
        let write = move || {
            while stopped.recv_timeout(WRITE_EVERY).is_err_and(|error| error.is_timeout()) {
                own.write()
            }
        };
        let spawn = || thread::Builder::new().name("playcall-recording".to_owned()).spawn(write);
        let thread =
            has_threads.then(spawn).transpose().map_err(Error::system("start a thread"))?;
        Ok(Self { shared, writer: thread.map(|thread| (running, thread)) })
    }

    pub(crate) fn add(&self, drafts: impl IntoIterator<Item = Draft>) {
        let mut waiting = self.shared.waiting.lock();
        for draft in drafts {
            waiting.bytes += size_of::<Draft>() + draft.size();
            if waiting.bytes <= MOST_WAITING_BYTES {
                waiting.drafts.push(draft);
            }
        }
        let has_a_batch = waiting.drafts.len() >= 256;
        drop(waiting);
        if self.writer.is_none() && has_a_batch {
            self.shared.write();
        }
    }

    pub(crate) fn save(&self) -> Result<(), Error> {
        self.shared.write();
        let failure =
            self.shared.file.lock().as_ref().err().map(|cause| io::Error::other(cause.to_string()));
        failure.map_or(Ok(()), |cause| Err(Error::file("record to", &self.shared.path)(cause)))
    }
}

impl Shared {
    fn write(&self) {
        let mut file = self.file.lock();
        let Waiting { drafts, bytes } = std::mem::take(&mut *self.waiting.lock());
        let Ok(open) = &mut *file else { return };
        let overflow =
            (bytes > MOST_WAITING_BYTES).then(|| io::Error::other("the disk could not keep up"));
        if let Some(cause) = open.append(drafts.into_iter().map(Draft::finish)).err().or(overflow) {
            tracing::warn!("the recording in {} ends here: {cause}", self.path.display());
            *file = Err(cause);
        }
    }
}

impl Drop for Taping {
    fn drop(&mut self) {
        if let Some((running, thread)) = self.writer.take() {
            drop(running);
            _ = thread.join();
        }
        self.shared.write();
    }
}
