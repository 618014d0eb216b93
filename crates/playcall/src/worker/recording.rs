//! Gets a recording's events from the game's thread to its stream.

use std::io::{self, BufWriter, Write};

use parking_lot::Mutex;
use playcall_core::replay::Draft;
use playcall_store::recording::{write_event, write_header};

const MOST_WAITING_BYTES: usize = 256 * 1024 * 1024;
/// Where writing holds up the game, it is done only this many events at a time.
const BATCH: usize = 256;

pub(crate) struct RecordingWriter {
    /// What messages call the stream.
    name: String,
    waiting: Mutex<Waiting>,
    output: Mutex<Output>,
}

#[derive(Default)]
struct Waiting {
    drafts: Vec<Draft>,
    bytes: usize,
    has_play: bool,
}

enum Output {
    /// The stream holds an earlier recording. A run that fails to start must not replace it, so
    /// nothing is written until play begins.
    HeldBack(Box<dyn Write + Send>),
    Open(BufWriter<Box<dyn Write + Send>>),
    /// A recording with a gap would replay wrongly, so the first failure ends it.
    Failed(String),
    Closed,
}

impl RecordingWriter {
    pub(crate) fn start(
        name: String,
        stream: Box<dyn Write + Send>,
        replaces_a_recording: bool,
    ) -> io::Result<Self> {
        let output =
            if replaces_a_recording { Output::HeldBack(stream) } else { Output::open(stream)? };
        Ok(Self { name, waiting: Mutex::default(), output: Mutex::new(output) })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn add(&self, drafts: impl IntoIterator<Item = Draft>) {
        let mut waiting = self.waiting.lock();
        for draft in drafts {
            waiting.has_play |= draft.is_play();
            waiting.bytes += size_of::<Draft>() + draft.size();
            if waiting.bytes <= MOST_WAITING_BYTES {
                waiting.drafts.push(draft);
            }
        }
    }

    pub(crate) fn write_a_full_batch(&self) {
        if self.waiting.lock().drafts.len() >= BATCH {
            self.write();
        }
    }

    /// Writes all that has happened, even if that is nothing, and says if any of it is lost.
    pub(crate) fn save(&self) -> io::Result<()> {
        self.waiting.lock().has_play = true;
        self.write();
        match &*self.output.lock() {
            Output::Failed(cause) => Err(io::Error::other(cause.clone())),
            _ => Ok(()),
        }
    }

    /// Writes the rest, and lets go of the stream.
    pub(crate) fn close(&self) {
        self.write();
        *self.output.lock() = Output::Closed;
    }

    pub(crate) fn write(&self) {
        let mut output = self.output.lock();
        let mut waiting = self.waiting.lock();
        if matches!(*output, Output::HeldBack(_)) && !waiting.has_play {
            return;
        }
        let (drafts, bytes) =
            (std::mem::take(&mut waiting.drafts), std::mem::take(&mut waiting.bytes));
        drop(waiting);

        let mut written = output.append(drafts);
        if bytes > MOST_WAITING_BYTES {
            written = written.and(Err(io::Error::other("it could not be written fast enough")));
        }
        if let Err(cause) = written {
            tracing::warn!("the recording in {} ends here: {cause}", self.name);
            *output = Output::Failed(cause.to_string());
        }
    }
}

impl Output {
    fn open(stream: Box<dyn Write + Send>) -> io::Result<Self> {
        let mut stream = BufWriter::new(stream);
        write_header(&mut stream)?;
        stream.flush()?;
        Ok(Self::Open(stream))
    }

    fn append(&mut self, drafts: Vec<Draft>) -> io::Result<()> {
        *self = match std::mem::replace(self, Self::Closed) {
            Self::HeldBack(stream) => Self::open(stream)?,
            other => other,
        };
        let Self::Open(stream) = self else { return Ok(()) };
        for draft in drafts {
            write_event(stream, &draft.finish())?;
        }
        stream.flush()
    }
}
