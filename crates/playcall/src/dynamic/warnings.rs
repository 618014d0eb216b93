//! Warnings for a host that cannot subscribe to `tracing`, kept until its own thread comes for
//! them.

use std::fmt::Debug;

use parking_lot::Mutex;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

const MOST_KEPT: usize = 256;

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Starts keeping every engine's warnings, unless the process has a `tracing` subscriber already.
pub fn collect_warnings() {
    _ = tracing::subscriber::set_global_default(Collector);
}

/// The warnings since the last call, oldest first; 256 at most.
pub fn take_warnings() -> Vec<String> {
    std::mem::take(&mut WARNINGS.lock())
}

struct Collector;

impl Subscriber for Collector {
    fn enabled(&self, about: &Metadata<'_>) -> bool {
        about.is_event() && *about.level() <= Level::WARN && about.target().starts_with("playcall")
    }

    fn event(&self, event: &Event<'_>) {
        event.record(&mut |_: &Field, message: &dyn Debug| {
            let mut warnings = WARNINGS.lock();
            if warnings.len() < MOST_KEPT {
                warnings.push(format!("{message:?}"));
            }
        });
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
