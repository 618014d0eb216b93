//! What the commands that run a game share.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

use clap::builder::TypedValueParser;
use playcall_practice::{Game, Stop};

use crate::failure::Failure;
use crate::runtime;

#[derive(clap::Args)]
pub struct GameCommand {
    /// The game's command. It plays the engine's episodes, or plays once and prints {"score": N}
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl GameCommand {
    pub fn with_config(&self, file: Option<PathBuf>) -> Result<Game, Failure> {
        let mut words = self.command.iter().cloned();
        Ok(Game {
            program: words.next().unwrap_or_default(),
            arguments: words.collect(),
            config_file: file.map(std::path::absolute).transpose().map_err(Failure::other)?,
            folder: None,
        })
    }
}

pub fn jobs() -> impl TypedValueParser<Value = NonZeroUsize> {
    clap::value_parser!(u16)
        .range(1..=1024)
        .try_map(|jobs| NonZeroUsize::try_from(usize::from(jobs)))
}

/// Hears every Ctrl-C from now until the process ends.
pub fn stop_on_ctrl_c() -> Result<Stop, Failure> {
    let (stop, (listening, is_listening)) = (Stop::default(), mpsc::channel());
    let heard = stop.clone();
    thread::spawn(move || {
        runtime::block_on::<()>(async {
            loop {
                let told = runtime::told_to_stop()?;
                _ = listening.send(());
                told.await;
                heard.request();
            }
        })
    });
    is_listening.recv().map_err(|_| Failure::other("cannot listen for Ctrl-C"))?;
    Ok(stop)
}
