//! The one thread on which all of an engine's HTTP runs.

use std::io;
use std::net::IpAddr;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Client, Url};
use tokio::runtime::{Builder, Handle};
use tokio::sync::{OnceCell, oneshot};

/// Carries HTTP calls. Its thread starts on first use, and stops when it is dropped.
#[derive(Default)]
pub struct Network {
    runner: OnceLock<io::Result<Runner>>,
    clients: Clients,
}

struct Runner {
    runtime: Handle,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

impl Network {
    pub(crate) fn open(&self) {
        self.runner.get_or_init(Runner::start);
    }

    pub(crate) fn spawn<F>(&self, task: impl FnOnce(Clients) -> F) -> Result<(), String>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let runner = self.runner.get_or_init(Runner::start).as_ref();
        let runner = runner.map_err(|cause| format!("cannot start the network thread: {cause}"))?;
        runner.runtime.spawn(task(self.clients.clone()));
        Ok(())
    }
}

impl Runner {
    fn start() -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let ((stop, stopped), handle) = (oneshot::channel(), runtime.handle().clone());
        let thread =
            thread::Builder::new().name("playcall-network".to_owned()).spawn(move || {
                _ = runtime.block_on(stopped);
                // A name lookup cannot be interrupted, and quitting waits only this long for one.
                runtime.shutdown_timeout(Duration::from_secs(2));
            })?;
        Ok(Self { runtime: handle, stop, thread })
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        if let Some(Ok(Runner { stop, thread, .. })) = self.runner.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

/// Pools of connections, made on the network's thread since that reads the platform's TLS roots.
#[derive(Clone, Default)]
pub(crate) struct Clients {
    here: Arc<OnceCell<Client>>,
    elsewhere: Arc<OnceCell<Client>>,
}

impl Clients {
    pub(crate) async fn to(&self, url: &Url) -> Result<&Client, String> {
        let is_here = is_loopback(url);
        let build = || async {
            playcall_tls::install_cryptography();
            // A redirect is never followed, so a key goes only where the config sends it.
            let client = Client::builder()
                .redirect(Policy::none())
                .retry(reqwest::retry::never())
                .user_agent(concat!("playcall/", env!("CARGO_PKG_VERSION")))
                .connect_timeout(Duration::from_secs(10));
            if is_here { client.no_proxy() } else { client }.build()
        };
        let pool = if is_here { &self.here } else { &self.elsewhere };
        pool.get_or_try_init(build)
            .await
            .map_err(|error| format!("cannot set up HTTP: {}", super::root_cause(&error)))
    }
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    host == "localhost"
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}
