//! What every route stands on: connections, who may come in, bodies and refusals.

mod access;
mod address;
mod body;
mod listener;
mod refusal;

pub(crate) use access::{
    Access, Client, bearer, is_own_origin, keep_out_other_sites, only_the_owner,
};
pub(crate) use address::Address;
pub(crate) use body::{read_form, read_json, with_bodies};
pub(crate) use listener::accept;
pub use refusal::Refusal;

/// Runs work that waits on the ledger, the disk or a model.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(Refusal::unavailable)?
}
