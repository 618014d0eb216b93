//! The worker's side: the one path from an ask to a model, and from there to a record.
//!
//! Start at `dispatcher`, which takes each ask through these steps, and calls the owner of each.
//! No step calls back.
//!
//! | Step | Owner |
//! |---|---|
//! | Check and sanitize the request | `intake` |
//! | Keep the ask until its record is made | `asks` |
//! | Answer from an earlier reply | `reuse` |
//! | Have identical asks share one job | `jobs`, `urgency` |
//! | Take the job along its route: queue, reserve, call, settle, then retry or fall back | `job` |
//! | Know each provider's line, health and way of billing | `providers`, `queue`, `breaker` |
//! | Say what the models did for an ask | `work` |
//!
//! What a step needs done outside is an [`Effect`].

mod asks;
mod breaker;
mod dispatcher;
mod effect;
mod intake;
mod job;
mod jobs;
mod providers;
mod queue;
mod reuse;
mod urgency;
mod work;

pub use dispatcher::{Dispatcher, Settings};
pub use effect::{CallId, Effect, LedgerRequest};
pub use intake::{Intake, Prepared};
