//! What the commands that talk to a network run on.

use std::time::Duration;

use crate::failure::Failure;

pub fn block_on<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Runtime::new().map_err(Failure::other)?;
    let done = runtime.block_on(work);
    // A read of standard input cannot be interrupted.
    runtime.shutdown_timeout(Duration::from_millis(500));
    done
}

/// Completes on Ctrl-C, or on the signal with which service managers stop a process.
pub fn told_to_stop() -> Result<impl Future<Output = ()>, Failure> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        let listen = |kind| signal(kind).map_err(Failure::other);
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::windows::{ctrl_c, ctrl_close};
        (ctrl_c().map_err(Failure::other)?, ctrl_close().map_err(Failure::other)?)
    };
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
