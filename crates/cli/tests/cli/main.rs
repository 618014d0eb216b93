//! The `playcall` binary, as a user runs it.
#![cfg(test)]

mod ask;
mod history;
mod model;
mod support;
