//! The way from a room to one client. A room never waits on it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use axum::extract::ws::Utf8Bytes;
use playcall::{Value, json};
use tokio::sync::mpsc;

/// A client that falls this far behind is closed.
const MOST_UNREAD_BYTES: usize = 1024 * 1024;

#[derive(Clone)]
pub(super) struct Link {
    frames: mpsc::UnboundedSender<Option<Utf8Bytes>>,
    unread: Arc<AtomicUsize>,
}

pub(super) struct Inbox {
    /// `None` ends it.
    frames: mpsc::UnboundedReceiver<Option<Utf8Bytes>>,
    unread: Arc<AtomicUsize>,
    has_ended: bool,
}

pub(super) fn open() -> (Link, Inbox) {
    let ((sender, frames), unread) = (mpsc::unbounded_channel(), Arc::<AtomicUsize>::default());
    (Link { frames: sender, unread: unread.clone() }, Inbox { frames, unread, has_ended: false })
}

pub(super) fn error(code: &str, message: &str) -> Value {
    json!({"t": "error", "code": code, "message": message})
}

impl Link {
    pub(super) fn send(&self, frame: &Value) {
        self.send_text(frame.to_string().into());
    }

    pub(super) fn send_text(&self, frame: Utf8Bytes) {
        match self.unread.fetch_add(frame.len(), Relaxed) {
            before if before + frame.len() <= MOST_UNREAD_BYTES => {
                _ = self.frames.send(Some(frame))
            }
            ..=MOST_UNREAD_BYTES => self.close("slow", "the client reads its frames too slowly"),
            _ => {}
        }
    }

    /// Says why, and ends the connection.
    pub(super) fn close(&self, code: &str, message: &str) {
        let mut goodbye = error(code, message);
        goodbye["closing"] = true.into();
        let goodbye = Utf8Bytes::from(goodbye.to_string());
        self.unread.fetch_add(goodbye.len(), Relaxed);
        _ = self.frames.send(Some(goodbye));
        _ = self.frames.send(None);
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        self.frames.same_channel(&other.frames)
    }
}

impl Inbox {
    pub(super) async fn next(&mut self) -> Option<Utf8Bytes> {
        let frame = if self.has_ended { None } else { self.frames.recv().await.flatten() };
        self.has_ended = frame.is_none();
        frame.inspect(|frame| _ = self.unread.fetch_sub(frame.len(), Relaxed))
    }
}
