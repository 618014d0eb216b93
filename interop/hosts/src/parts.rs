//! The scenario's providers, and where its history and recording go.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use playcall::host::HistorySink;
use playcall::json;
use playcall::provider::{Call, Failure, Profile, Provider, Reply, Usage};

/// Keeps each call until the frame that its state names, so that no host's timing matters.
#[derive(Clone)]
pub(crate) struct Model {
    profile: Profile,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl Model {
    pub(crate) fn new(profile: Profile) -> Self {
        Self { profile, calls: Arc::default() }
    }

    pub(crate) fn finish_calls_due(&self, frame: u64) {
        let is_due = |call: &mut Call| call.request().state()["due"].as_u64() <= Some(frame);
        let due: Vec<Call> = self.calls.lock().extract_if(.., is_due).collect();
        for call in due {
            if call.request().state()["refused_by"] == self.profile.model() {
                call.finish(Err(Failure::refused("not this one")));
                continue;
            }
            let answers = json!({
                "lair": {"probabilities": {"arch": 0.4, "bow": 0.25, "cave": 0.35}},
                "ring": {"noul": 0.6},
            });
            call.finish(Ok(Reply::new(answers).usage(Usage::new(500, 0))));
        }
    }
}

impl Provider for Model {
    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    fn start(&self, call: Call) {
        self.calls.lock().push(call);
    }
}

#[derive(Clone, Default)]
pub(crate) struct Buffer(pub(crate) Arc<Mutex<Vec<u8>>>);

impl io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl HistorySink for Buffer {
    fn append(&mut self, lines: &[&str]) -> io::Result<()> {
        self.0.lock().extend(lines.concat().bytes());
        Ok(())
    }
}
