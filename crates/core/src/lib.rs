//! Playcall's decision logic, with no I/O, threads or clock of its own.
//!
//! Two state machines share the work. A [`scope::Scope`] lives on the game's thread and owns
//! tickets, deadlines and picking. The [`dispatch::Dispatcher`] lives on the worker and owns
//! sanitizing, reuse, queues and records. The engine carries [`message`]s between them, tells them
//! the time and performs their effects.
//!
//! The modules below are listed in layers. Each uses only those in the layers above its own.
//!
//! This crate is stable only through the re-exports of `playcall`.

pub mod money;
mod reason;
mod rules;
pub mod time;
mod uses;

mod cost;
pub mod request;

pub mod answer;
pub mod provider;
pub mod sanitize;

pub mod decision;
pub mod force;
pub mod record;
pub mod understudy;

pub mod episode;
pub mod route;
pub mod shares;

pub mod origin;

mod draw;
pub mod guard;
pub mod message;

pub mod replay;

pub mod dispatch;
pub mod scope;
