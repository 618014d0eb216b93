//! Everything that an engine does away from the game's own calls. It is the same under every
//! [host](crate::host), which only decides when each part runs, and tells it the time.
//!
//! | Part | Job |
//! |---|---|
//! | `inbox` | Carries messages to the worker |
//! | `dispatching` | Feeds them to core's dispatcher, and performs its effects |
//! | `treasury` | Runs the guards against the ledger |
//! | `history` | Keeps the latest records, and gets all of them to the sink |
//! | `recording` | Gets a recording's events to its stream |
//! | `forces` | Holds forced answers until their asks land |
//! | `backlog` | Bounds what waits for any of them |
//! | `contained` | Keeps a provider's or a ledger's panic from stopping them |

mod backlog;
mod contained;
mod dispatching;
mod forces;
mod history;
mod inbox;
mod recording;
mod treasury;

pub(crate) use backlog::Backlog;
pub(crate) use contained::{BlockingLedger, ContainedProvider};
pub(crate) use dispatching::Worker;
pub(crate) use forces::Forces;
pub use history::HistorySink;
pub(crate) use history::{History, HistoryWriter, Watcher};
pub(crate) use inbox::{Address, Inbox, Message, Messages, OwnersRequest};
pub(crate) use recording::RecordingWriter;
pub(crate) use treasury::{LedgerHealth, Treasury, TreasuryState};

use std::sync::Arc;

use playcall_core::dispatch::Settings;
use playcall_core::guard::{AsyncLedger, Guards};

/// What the parts are made from.
pub(crate) struct Plan {
    pub(crate) dispatch: Settings,
    pub(crate) guards: Guards,
    pub(crate) ledger: Box<dyn AsyncLedger>,
    pub(crate) sink: Option<Box<dyn HistorySink>>,
    pub(crate) watchers: Vec<Watcher>,
    pub(crate) recording: Option<Arc<RecordingWriter>>,
}

/// The parts, for a host to run.
pub(crate) struct Parts {
    pub(crate) inbox: Inbox,
    pub(crate) messages: Messages,
    pub(crate) worker: Worker,
    pub(crate) treasury: Treasury,
    pub(crate) history: HistoryWriter,
    pub(crate) forces: Arc<Forces>,
    pub(crate) recording: Option<Arc<RecordingWriter>>,
}

/// The engine's ends of the parts.
pub(crate) struct Handles {
    pub(crate) inbox: Inbox,
    pub(crate) history: Arc<History>,
    pub(crate) forces: Arc<Forces>,
    pub(crate) ledger_health: LedgerHealth,
}

impl Plan {
    pub(crate) fn assemble(self) -> (Parts, Handles) {
        let (inbox, messages) = inbox::open();
        let (keeper, writer, history) = history::open(self.sink, self.watchers);
        let (treasury, to_treasury) = Treasury::new(self.guards, self.ledger, inbox.clone());
        let forces = Arc::<Forces>::default();
        let handles = Handles {
            inbox: inbox.clone(),
            history,
            forces: forces.clone(),
            ledger_health: treasury.health(),
        };
        let worker = Worker::new(self.dispatch, keeper, inbox.clone(), to_treasury);
        let recording = self.recording;
        (Parts { inbox, messages, worker, treasury, history: writer, forces, recording }, handles)
    }
}
