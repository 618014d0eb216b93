//! Playcall's decision logic, with no I/O, threads or clock of its own.
//!
//! Two state machines share the work. A [`scope::Scope`] lives on the game's thread and owns
//! tickets, deadlines and picking. The [`dispatch::Dispatcher`] lives on the worker and owns
//! sanitizing, reuse, queues and records. A driver carries [`message`]s between them, tells them
//! the time and performs their effects.
//!
//! This crate is stable only through the re-exports of `playcall`.

pub mod answer;
pub mod decision;
pub mod dispatch;
mod draw;
pub mod guard;
pub mod message;
pub mod money;
pub mod provider;
pub mod record;
pub mod replay;
pub mod request;
pub mod sanitize;
pub mod scope;
pub mod shares;
pub mod time;
