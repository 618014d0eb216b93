//! The model's thread: it loads, then always works on the most urgent call.

use std::cmp::Reverse;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use playcall_core::provider::{Call, Failure, Status};
use tokio_util::sync::CancellationToken;

use crate::speed::Speed;
use crate::task::{Priors, Task};
use crate::{ModelError, Network, Precision, Tokenizer, files};

/// What the model's thread shares with the engine's worker.
pub(crate) struct Shared {
    pub(crate) status: Mutex<Status>,
    pub(crate) tokenizer: OnceLock<Tokenizer>,
    pub(crate) priors: Priors,
    pub(crate) speed: Mutex<Speed>,
    /// Ends a download or a load, so that quitting does not wait for one.
    pub(crate) stop: CancellationToken,
}

impl Default for Shared {
    fn default() -> Self {
        let status = Mutex::new(Status::Loading);
        Self {
            status,
            tokenizer: OnceLock::new(),
            priors: Priors::default(),
            speed: Mutex::default(),
            stop: CancellationToken::new(),
        }
    }
}

pub(crate) fn run(
    shared: &Shared,
    folder: Option<PathBuf>,
    threads: NonZeroUsize,
    calls: &Receiver<Call>,
) {
    match load(shared, folder, threads) {
        Ok(mut network) => {
            *shared.status.lock() = Status::Ready;
            serve(shared, &mut network, calls);
        }
        Err(_) if shared.stop.is_cancelled() => {}
        Err(error) => {
            tracing::warn!("{error}");
            *shared.status.lock() = Status::Unavailable(error.to_string());
        }
    }
}

fn load(
    shared: &Shared,
    folder: Option<PathBuf>,
    threads: NonZeroUsize,
) -> Result<Network, ModelError> {
    let report = |done, total| *shared.status.lock() = Status::Downloading { done, total };
    let folder = folder.map_or_else(|| files::download(&report, &shared.stop), Ok)?;
    *shared.status.lock() = Status::Loading;

    ModelError::if_stopped(&shared.stop)?;
    let tokenizer = Tokenizer::load(&folder)?;
    shared.tokenizer.get_or_init(|| tokenizer);
    let mut network = Network::load_until(&folder, threads, Precision::Quick, &shared.stop)?;

    // A first timing, so that the queue can plan from the first ask.
    const WARM_UP_TOKENS: u32 = 48;
    let started = Instant::now();
    network.logits(&[(0..WARM_UP_TOKENS).collect()])?;
    shared.speed.lock().note(WARM_UP_TOKENS.into(), started.elapsed());
    if cfg!(debug_assertions) && started.elapsed() > Duration::from_secs(1) {
        tracing::warn!(
            "the embedded model is too slow unoptimized; build with --release, or set `opt-level \
             = 3` under [profile.dev.package.\"*\"] in Cargo.toml"
        );
    }
    Ok(network)
}

fn serve(shared: &Shared, network: &mut Network, calls: &Receiver<Call>) {
    let mut tasks: Vec<(Call, Task)> = Vec::new();
    loop {
        let next = match tasks.is_empty() {
            true => calls.recv().map_err(TryRecvError::from),
            false => calls.try_recv(),
        };
        match next {
            Ok(call) => tasks.extend(accept(shared, call)),
            Err(TryRecvError::Empty) => work(shared, network, &mut tasks),
            Err(TryRecvError::Disconnected) => return,
        }
    }
}

fn accept(shared: &Shared, call: Call) -> Option<(Call, Task)> {
    match shared.tokenizer.get()?.plan(call.request()) {
        Ok(plan) => Some((call, Task::new(plan, &shared.priors))),
        Err(problem) => {
            call.finish(Err(Failure::refused(problem.to_string())));
            None
        }
    }
}

fn work(shared: &Shared, network: &mut Network, tasks: &mut Vec<(Call, Task)>) {
    for (call, _) in tasks.extract_if(.., |(call, _)| call.is_abandoned()) {
        call.finish(Err(Failure::abandoned()));
    }
    let Some(at) = (0..tasks.len()).min_by_key(|at| Reverse(tasks[*at].0.priority())) else {
        return;
    };
    let started = Instant::now();
    let result = match tasks[at].1.step(network, &shared.priors) {
        Ok(step) => {
            shared.speed.lock().note(step.tokens, started.elapsed());
            let Some(reply) = step.reply else { return };
            Ok(reply)
        }
        Err(error) => Err(Failure::refused(error.to_string())),
    };
    tasks.remove(at).0.finish(result);
}
