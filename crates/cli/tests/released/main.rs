//! What the release c0443a5 promised. It wrote or read everything in `files`, and `program.rs` was
//! written against its API. Nothing in this folder may change: a later release gets its own.
#![cfg(test)]

mod program;
mod stored;
