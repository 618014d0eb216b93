//! What every route stands on: connections, who may come in, bodies and refusals.

mod access;
mod address;
mod body;
mod listener;
mod refusal;

pub(crate) use access::{Access, Client, bearer, is_own_origin, keep_out_other_sites};
pub(crate) use address::Address;
pub(crate) use body::{read_json, with_bodies};
pub(crate) use listener::accept;
pub use refusal::Refusal;
