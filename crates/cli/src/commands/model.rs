use std::path::PathBuf;

use playcall::embedded::{self, MODEL, REVISION};
use playcall::json;

use crate::failure::Failure;
use crate::show::{Output, plain};

#[derive(clap::Args)]
pub struct Args {
    /// Also copy it into this folder, to ship with a game
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
}

pub fn fetch(args: &Args, output: &mut Output) -> Result<(), Failure> {
    let folder = match &args.to {
        Some(folder) => embedded::copy_model(folder).map(|()| folder.clone()),
        None => embedded::fetch_model(),
    };
    let folder = folder.map_err(Failure::other)?.display().to_string();
    let fetched = json!({ "model": MODEL, "revision": REVISION, "path": folder });
    output.print(&fetched, || format!("{MODEL} is in {}", plain(&folder)))
}
