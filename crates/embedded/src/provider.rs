use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use playcall_core::provider::{Assessment, Call, Profile, Provider, Status};
use playcall_core::request::{BadRequest, ModelRequest};

use crate::plan::check_roughly;
use crate::runner::{self, Shared};
use crate::task::Task;
use crate::{MODEL, ModelError};

/// The embedded model as a provider. Nothing is read or downloaded until it is opened.
pub struct Embedded {
    folder: Option<PathBuf>,
    threads: NonZeroUsize,
    shared: Arc<Shared>,
    runner: OnceLock<Option<(Sender<Call>, JoinHandle<()>)>>,
}

impl Embedded {
    /// Reads the model from `folder`, or else from the Hugging Face cache, downloading it if need
    /// be. By default it runs on every core but one.
    pub fn new(folder: Option<PathBuf>, threads: Option<NonZeroUsize>) -> Self {
        let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let all_but_one = NonZeroUsize::new(cores.get() - 1).unwrap_or(cores);
        let threads = threads.map_or(all_but_one, |threads| threads.min(cores));
        Self { folder, threads, shared: Arc::default(), runner: OnceLock::new() }
    }
}

impl Provider for Embedded {
    fn profile(&self) -> Profile {
        Profile::local(MODEL).small().yields().never_charges().may_learn(true)
    }

    fn open(&self) {
        self.runner.get_or_init(|| {
            let (calls, received) = mpsc::channel();
            let (shared, folder, threads) =
                (self.shared.clone(), self.folder.clone(), self.threads);
            let run = move || runner::run(&shared, folder, threads, &received);
            let thread = thread::Builder::new().name("playcall-model".to_owned()).spawn(run);
            let thread = thread.inspect_err(|cause| {
                *self.shared.status.lock() =
                    Status::Unavailable(ModelError::failed(cause).to_string());
            });
            Some((calls, thread.ok()?))
        });
    }

    fn status(&self) -> Status {
        self.shared.status.lock().clone()
    }

    fn assess(&self, request: &ModelRequest) -> Result<Assessment, BadRequest> {
        let Some(tokenizer) = self.shared.tokenizer.get() else {
            return check_roughly(request).map(|()| Assessment::new());
        };
        let tokens = Task::new(tokenizer.plan(request)?, &self.shared.priors).tokens();
        Ok(self
            .shared
            .speed
            .lock()
            .estimate(tokens)
            .into_iter()
            .fold(Assessment::new(), Assessment::time))
    }

    fn start(&self, call: Call) {
        if let Some(Some((calls, _))) = self.runner.get() {
            // If the thread has gone, the call is dropped, which fails it.
            _ = calls.send(call);
        }
    }
}

impl Drop for Embedded {
    fn drop(&mut self) {
        let Some((calls, thread)) = self.runner.take().flatten() else { return };
        drop(calls);
        self.shared.stop.cancel();
        _ = thread.join();
    }
}
