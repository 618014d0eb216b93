//! The download into the Hugging Face cache.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;

use hf_hub::HFClient;
use hf_hub::progress::{DownloadEvent, Progress, ProgressEvent, ProgressHandler};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{FILES, MODEL, REVISION, WEIGHTS};
use crate::ModelError;

const WEIGHTS_BYTES: u64 = 368_871_908;

/// Returns the model's folder. `report` hears the bytes done and in all, if any are downloaded.
pub(crate) fn download(
    report: impl Fn(u64, u64) + Send + Sync + 'static,
) -> Result<PathBuf, ModelError> {
    let mut client = HFClient::builder().retry_max_attempts(2);
    if let Some(cache) = cache_without_home() {
        client = client.cache_dir(cache);
    }
    let client = client.build_sync().map_err(|error| ModelError::offline(&error))?;
    let (owner, name) = MODEL.split_once('/').unwrap_or_default();
    let repository = client.model(owner, name);
    let file = |name: &str| repository.download_file().filename(name).revision(REVISION);

    let cached: Result<Vec<_>, _> =
        FILES.iter().map(|name| file(name).local_files_only(true).send()).collect();
    let mut paths = cached.or_else(|_| {
        if env::var("HF_HUB_OFFLINE").is_ok_and(|offline| !matches!(&*offline, "" | "0" | "false"))
        {
            return Err(ModelError::offline(&std::io::Error::other("HF_HUB_OFFLINE is set")));
        }
        tracing::info!(
            "downloading the embedded model, {} MB, once",
            WEIGHTS_BYTES.div_ceil(1_000_000)
        );
        report(0, WEIGHTS_BYTES);
        let progress = Progress::new(Meter { bar: bar(), report: Arc::new(report) });
        let fetch = |name: &&str| {
            file(name).maybe_progress((*name == WEIGHTS).then(|| progress.clone())).send()
        };
        FILES.iter().map(fetch).collect::<Result<_, _>>().map_err(|e| ModelError::offline(&e))
    })?;
    let mut folder = paths.pop().unwrap_or_default();
    folder.pop();
    Ok(folder)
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
