//! Keeps a forked process from counting in a ledger that nobody else can see.
//!
//! SQLite remembers which locks its process holds. A child inherits that memory and not the locks,
//! so even a new connection would work unprotected, in a log that its parent may delete. Closing
//! the inherited connections first clears that memory.

use std::process;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;
use rusqlite::config::DbConfig;

/// A ledger's connection, while it has one. It is locked for as long as it is in use.
pub(super) type Slot = Mutex<Option<Connection>>;

/// Every slot, with the process that it belongs to.
static SLOTS: Mutex<Vec<(u32, Weak<Slot>)>> = Mutex::new(Vec::new());

const FORKED_IN_USE: &str = "this process was forked while its parent was using the ledger; start \
                             it afresh, or fork before starting an engine";

/// A slot for a new ledger, in a process where SQLite is safe to use.
pub(super) fn new_slot() -> Result<Arc<Slot>, &'static str> {
    // A lock that was held at the fork is held for ever, so neither is waited for without end.
    let mut slots = SLOTS.try_lock_for(Duration::from_secs(1)).ok_or(FORKED_IN_USE)?;
    let this_process = process::id();
    for (_, slot) in slots.iter().filter(|(owner, _)| *owner != this_process) {
        let Some(slot) = slot.upgrade() else { continue };
        if let Some(inherited) = slot.try_lock().ok_or(FORKED_IN_USE)?.take() {
            // Closing must leave the log alone, since the parent still writes to it.
            _ = inherited.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        }
    }
    slots.retain(|(owner, slot)| *owner == this_process && slot.strong_count() > 0);
    let slot = Arc::default();
    slots.push((this_process, Arc::downgrade(&slot)));
    Ok(slot)
}
