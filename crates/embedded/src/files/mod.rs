//! Where the model's files come from.

mod hub;

use std::path::{Path, PathBuf};
use std::{fs, thread};

pub(crate) use hub::download;
use tokio_util::sync::CancellationToken;

use crate::ModelError;
use crate::error::Cause;

/// The embedded model's name on the Hugging Face hub.
pub const MODEL: &str = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0";
/// The one revision of it that Playcall runs.
pub const REVISION: &str = "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8";

pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
const FILES: [&str; 4] = ["README.md", "config.json", TOKENIZER, WEIGHTS];

/// Downloads the model into the Hugging Face cache unless it is there, and returns its folder.
pub fn fetch_model() -> Result<PathBuf, ModelError> {
    // On a thread of its own, since the caller's may be running an async runtime.
    let fetching = thread::Builder::new().spawn(|| download(|_, _| {}, &CancellationToken::new()));
    fetching
        .map_err(ModelError::failed)?
        .join()
        .map_err(|_| ModelError::failed("the download panicked"))?
}

/// Fetches the model, then copies it with its licence and model card into a folder to ship.
pub fn copy_model(folder: &Path) -> Result<(), ModelError> {
    let unwritable = |path: &Path| {
        let path = path.to_owned();
        |cause| ModelError(Cause::Unwritable { path, cause })
    };
    fs::create_dir_all(folder).map_err(unwritable(folder))?;
    let cached = fetch_model()?;
    for name in FILES {
        // The folder may be the game's own, with a README and a LICENSE that are not ours.
        let to = folder.join(if name == "README.md" { "MODEL-CARD.md" } else { name });
        let partial = to.with_extension("partial");
        let copied = fs::copy(cached.join(name), &partial).and_then(|_| fs::rename(&partial, &to));
        copied.map_err(unwritable(&to))?;
    }
    let licence = folder.join("LICENSE-MODEL.txt");
    fs::write(&licence, include_str!("licence.txt")).map_err(unwritable(&licence))
}
