//! The download into the Hugging Face cache.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hf_hub::progress::{DownloadEvent, Progress, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio::runtime::Builder;
use tokio_util::sync::CancellationToken;

use super::{FILES, MODEL, REVISION, WEIGHTS};
use crate::ModelError;

const WEIGHTS_BYTES: u64 = 368_871_908;
/// A lookup cannot be interrupted, and quitting waits only this long for one.
const LONGEST_NAME_LOOKUP: Duration = Duration::from_secs(2);

/// Returns the model's folder. `report` hears the bytes done and in all, if any are downloaded.
pub(crate) fn download(
    report: impl Fn(u64, u64) + Send + Sync + 'static,
    stop: &CancellationToken,
) -> Result<PathBuf, ModelError> {
    let runtime = Builder::new_current_thread().enable_all().build().map_err(ModelError::failed)?;
    let folder = runtime.block_on(stop.run_until_cancelled(find_or_fetch(report)));
    runtime.shutdown_timeout(LONGEST_NAME_LOOKUP);
    folder.ok_or_else(ModelError::stopped)?
}

async fn find_or_fetch(
    report: impl Fn(u64, u64) + Send + Sync + 'static,
) -> Result<PathBuf, ModelError> {
    let client = HFClient::builder().retry_max_attempts(2);
    let client =
        cache_without_home().into_iter().fold(client, |client, cache| client.cache_dir(cache));
    let client = client.build().map_err(|error| ModelError::offline(&error))?;
    let (owner, name) = MODEL.split_once('/').unwrap_or_default();
    let repository = client.model(owner, name);
    let folder = async |progress: Option<Progress>| {
        let mut path = PathBuf::new();
        for name in FILES {
            let file = repository.download_file().filename(name).revision(REVISION);
            let file = file.local_files_only(progress.is_none());
            path = file.maybe_progress(progress.clone().filter(|_| name == WEIGHTS)).send().await?;
        }
        path.pop();
        Ok::<_, HFError>(path)
    };

    if let Ok(cached) = folder(None).await {
        return Ok(cached);
    }
    if env::var("HF_HUB_OFFLINE").is_ok_and(|offline| !matches!(&*offline, "" | "0" | "false")) {
        return Err(ModelError::offline(&std::io::Error::other("HF_HUB_OFFLINE is set")));
    }
    tracing::info!(
        "downloading the embedded model, {} MB, once",
        WEIGHTS_BYTES.div_ceil(1_000_000)
    );
    report(0, WEIGHTS_BYTES);
    let progress = Progress::new(Meter { bar: bar(), report: Arc::new(report) });
    folder(Some(progress)).await.map_err(|error| ModelError::offline(&error))
}

/// The hub client finds its cache through `HOME`, which Windows does not set.
fn cache_without_home() -> Option<PathBuf> {
    let settings = ["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME", "XDG_CACHE_HOME", "HOME"];
    let home = env::home_dir().filter(|_| settings.iter().all(|name| env::var(name).is_err()))?;
    Some(home.join(".cache").join("huggingface").join("hub"))
}

/// It draws on stderr, and only if that is a terminal.
fn bar() -> ProgressBar {
    let template = "embedded model {bar:30} {decimal_bytes} of {decimal_total_bytes}, {eta} left";
    let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
    ProgressBar::new(WEIGHTS_BYTES).with_style(style).with_finish(ProgressFinish::AndClear)
}

struct Meter {
    bar: ProgressBar,
    report: Arc<dyn Fn(u64, u64) + Send + Sync>,
}

impl ProgressHandler for Meter {
    fn on_progress(&self, event: &ProgressEvent) {
        let done = match event {
            ProgressEvent::Download(DownloadEvent::Progress { files }) => {
                files.iter().map(|file| file.bytes_completed).sum()
            }
            ProgressEvent::Download(DownloadEvent::AggregateProgress {
                bytes_completed, ..
            }) => *bytes_completed,
            _ => return,
        };
        self.bar.set_position(done);
        (self.report)(done, WEIGHTS_BYTES);
    }
}
