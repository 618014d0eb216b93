//! The engine through its public interface, on simulated clocks and models.
#![cfg(test)]

mod agents;
mod config;
mod day;
mod deadlines;
#[cfg(feature = "embedded")]
mod embedded;
mod failures;
mod floor;
mod formats;
mod guards;
mod history;
mod javascript;
mod kinds;
mod pace;
mod picking;
mod queue;
#[path = "../../../store/tests/ledger/redis_server.rs"]
mod redis_server;
mod replay;
mod requests;
mod reuse;
mod sanitizer;
mod support;
mod threads;
mod understudy;
