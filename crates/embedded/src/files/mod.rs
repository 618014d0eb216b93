//! Where the model's files come from.

mod cache;
mod fetch;
mod hub;
mod pinned;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, thread};

use tokio::runtime::Builder;
use tokio_util::sync::CancellationToken;

use crate::ModelError;
use cache::Cache;
use fetch::Fetch;
use hub::Hub;
use pinned::{Check, PinnedFile, PinnedModel};

/// The embedded model's name on the Hugging Face hub.
pub const MODEL: &str = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0";
/// The one revision of it that Playcall runs.
pub const REVISION: &str = "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8";

pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
const MODEL_CARD: &str = "README.md";

const PINNED: PinnedModel = PinnedModel {
    name: MODEL,
    revision: REVISION,
    files: &[
        PinnedFile {
            name: MODEL_CARD,
            bytes: 21_116,
            sha256: "bd974d885c91d90f96183e86803e80b080ad365cb65307f2ebd9169d2646f08f",
            blob: "f2376122ec29264bfd4b957df16deae1ec5f2878",
        },
        PinnedFile {
            name: "config.json",
            bytes: 1_016,
            sha256: "a1c8011b852ae46d6ac26160d358fa595861d261352885f8f7bfcd2811030d9f",
            blob: "f197b762013995bddcb8dd6f758f60b716bc0dfe",
        },
        PinnedFile {
            name: TOKENIZER,
            bytes: 8_656_646,
            sha256: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
            blob: "f9bbf3fa0b51e2c1d9c2bf284e3de29c542720c7",
        },
        PinnedFile {
            name: WEIGHTS,
            bytes: 368_871_908,
            sha256: "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557",
            blob: "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557",
        },
    ],
};

/// A lookup cannot be interrupted, and quitting waits only this long for one.
const LONGEST_NAME_LOOKUP: Duration = Duration::from_secs(2);

/// Returns the model's folder in the cache, for a game that is starting. `report` hears the bytes
/// done and in all, if any are downloaded.
pub(crate) fn download(
    report: &dyn Fn(u64, u64),
    stop: &CancellationToken,
) -> Result<PathBuf, ModelError> {
    fill_cache(Check::Size, report, stop)
}

fn fill_cache(
    check: Check,
    report: &dyn Fn(u64, u64),
    stop: &CancellationToken,
) -> Result<PathBuf, ModelError> {
    let nowhere = || ModelError::offline("there is no home folder for the cache; set HF_HOME");
    let cache = Cache::new(&cache::usual_folder().ok_or_else(nowhere)?, &PINNED);
    let fetch = Fetch { model: &PINNED, hub: Hub::from_environment(), cache, check };
    let runtime = Builder::new_current_thread().enable_all().build().map_err(ModelError::failed)?;
    let fetched = runtime.block_on(stop.run_until_cancelled(fetch.run(report)));
    runtime.shutdown_timeout(LONGEST_NAME_LOOKUP);
    fetched.ok_or_else(ModelError::stopped)??;
    Ok(fetch.cache.snapshot().to_owned())
}

/// Checks each of the model's files in the Hugging Face cache against its size and hash, downloads
/// those that are missing or damaged, and returns their folder.
pub fn fetch_model() -> Result<PathBuf, ModelError> {
    // On a thread of its own, since the caller's may be running an async runtime.
    let fetch = || fill_cache(Check::SizeAndHash, &|_, _| {}, &CancellationToken::new());
    let fetching = thread::Builder::new().spawn(fetch).map_err(ModelError::failed)?;
    fetching.join().map_err(|_| ModelError::failed("the download panicked"))?
}

/// Fetches the model, then copies it with its licence and model card into a folder to ship.
pub fn copy_model(folder: &Path) -> Result<(), ModelError> {
    fs::create_dir_all(folder).map_err(|cause| ModelError::unwritable(folder, cause))?;
    let cached = fetch_model()?;
    for PinnedFile { name, .. } in PINNED.files {
        // The folder may be the game's own, with a README and a LICENSE that are not ours.
        let to = folder.join(if *name == MODEL_CARD { "MODEL-CARD.md" } else { name });
        write_whole(&to, |partial| fs::copy(cached.join(name), partial).map(drop))?;
    }
    let licence = include_str!("licence.txt");
    write_whole(&folder.join("LICENSE-MODEL.txt"), |partial| fs::write(partial, licence))
}

/// Leaves all of a new file at `path`, or else what was there and nothing more.
fn write_whole(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), ModelError> {
    let partial = path.with_added_extension("partial");
    write(&partial).and_then(|()| fs::rename(&partial, path)).map_err(|cause| {
        _ = fs::remove_file(&partial);
        ModelError::unwritable(path, cause)
    })
}
