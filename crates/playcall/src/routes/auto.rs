//! The default provider: a decision model on Ollama if one is found, else the embedded model.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use playcall_core::provider::{Assessment, Call, Profile, Provider, Status};
use playcall_core::request::{BadRequest, ModelRequest};

pub(super) struct Auto {
    ollama: Arc<dyn Provider>,
    embedded: Option<Arc<dyn Provider>>,
    opened: OnceLock<()>,
    /// Chosen once, so that a run is not answered by one model and then another.
    chosen: OnceLock<Arc<dyn Provider>>,
}

impl Auto {
    pub(super) fn new(ollama: Arc<dyn Provider>, embedded: Option<Arc<dyn Provider>>) -> Self {
        Self { ollama, embedded, opened: OnceLock::new(), chosen: OnceLock::new() }
    }

    fn current(&self) -> &dyn Provider {
        if self.chosen.get().is_none() {
            match (self.ollama.status(), &self.embedded) {
                (Status::Unavailable(_), Some(embedded)) => {
                    self.chosen.get_or_init(|| embedded.clone()).open()
                }
                (status, _) if !status.is_starting() => {
                    _ = self.chosen.get_or_init(|| self.ollama.clone())
                }
                _ => {}
            }
        }
        &**self.chosen.get().unwrap_or(&self.ollama)
    }
}

impl Provider for Auto {
    fn profile(&self) -> Profile {
        self.current().profile()
    }

    fn open(&self) {
        self.opened.get_or_init(|| ());
        self.current().open();
    }

    fn status(&self) -> Status {
        self.current().status()
    }

    fn assess(&self, request: &ModelRequest) -> Result<Assessment, BadRequest> {
        // Before the search, a request has to suit whichever it finds.
        let other = self.embedded.as_ref().filter(|_| self.chosen.get().is_none());
        other.map(|embedded| embedded.assess(request)).transpose()?;
        self.current().assess(request)
    }

    fn start(&self, call: Call) {
        self.current().start(call);
    }

    /// Watches the search, so that the embedded model starts loading before the first ask.
    fn advance(&self, now: Duration) -> Option<Duration> {
        self.opened.get()?;
        self.current();
        self.chosen.get().is_none().then(|| now + Duration::from_millis(10))
    }
}
