//! One run of the game's command.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use playcall::{By, Config, How, Record, Value, Why};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use rev_lines::RawRevLines;

use crate::failure::Failure;

pub struct Game<'a> {
    pub command: &'a [OsString],
    pub folder: PathBuf,
    pub config_file: Option<PathBuf>,
    pub timeout: Duration,
}

pub struct Run {
    pub seed: u64,
    /// The numbers of the game's last line, or why there are none.
    pub outcome: Result<BTreeMap<String, f64>, String>,
    pub took: Duration,
    /// The decisions, by who made them.
    pub answered: BTreeMap<String, u64>,
    /// Why the model answered nothing, if it was asked and never did.
    pub absence: Option<String>,
    pub usd: f64,
}

impl Run {
    pub fn figure(&self, name: &str) -> Option<f64> {
        self.outcome.as_ref().ok()?.get(name).copied()
    }

    pub fn score(&self) -> Option<f64> {
        self.figure("score")
    }
}

/// Takes the game's own children with it, however the run ends.
struct Running(Box<dyn ChildWrapper>);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.start_kill();
    }
}

impl Game<'_> {
    pub async fn run(&self, column: usize, provider: &str, seed: u64) -> Result<Run, Failure> {
        let folder = self.folder.join(format!("{}-{seed}", column + 1));
        let [history, stdout, stderr] =
            ["history.jsonl", "stdout", "stderr"].map(|name| folder.join(name));
        let in_folder = |cause: io::Error| Failure::Other(format!("{}: {cause}", folder.display()));
        fs::create_dir_all(&folder).and_then(|()| File::create(&history)).map_err(in_folder)?;
        let [out, err] = [&stdout, &stderr].map(File::create);
        let (out, err) = (out.map_err(in_folder)?, err.map_err(in_folder)?);

        let mut command = CommandWrap::with_new(&self.command[0], |command| {
            command.args(&self.command[1..]).stdin(Stdio::null()).stdout(out).stderr(err);
            command
                .env("PLAYCALL_PROVIDER", provider)
                .env("PLAYCALL_SEED", seed.to_string())
                .env("PLAYCALL_HISTORY", &history);
            command.envs(self.config_file.iter().map(|file| ("PLAYCALL_CONFIG", file)));
        });
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let unstarted =
            |cause| Failure::BadInput(format!("cannot run {}: {cause}", self.command[0].display()));
        let (started, mut game) = (Instant::now(), Running(command.spawn().map_err(unstarted)?));
        let outcome = match tokio::time::timeout(self.timeout, game.0.wait()).await {
            Ok(status) => outcome(status.map_err(Failure::other)?, &stdout, &stderr),
            Err(_) => Err(with_last_words(
                format!("it hung, and was killed after {} s", self.timeout.as_secs()),
                &stdout,
                &stderr,
            )),
        };
        drop(game);

        let records = Config::shipped().history_at(history).read_history(usize::MAX)?;
        let mut answered = BTreeMap::new();
        records.iter().for_each(|record| *answered.entry(answerer(record)).or_default() += 1);
        let usd = records.iter().fold(0.0, |sum, record| sum + record.cost.dollars());
        Ok(Run {
            seed,
            outcome,
            took: started.elapsed(),
            answered,
            absence: absence(&records),
            usd,
        })
    }
}

fn absence(records: &[Record]) -> Option<String> {
    let was_heard =
        |Record { decided, .. }: &Record| decided.by != By::Floor || decided.how == How::Asked;
    let excuse = records
        .iter()
        .filter(|record| record.decided.why != Some(Why::Stale))
        .find_map(|record| record.decided.message.clone());
    excuse.filter(|_| !records.iter().any(was_heard))
}

fn answerer(Record { decided, .. }: &Record) -> String {
    match (decided.by, decided.why) {
        (By::Floor, Some(why)) => format!("floor ({why})"),
        (By::Floor, None) => format!("floor ({})", decided.how),
        (by, _) => by.to_string(),
    }
}

fn outcome(
    status: ExitStatus,
    stdout: &Path,
    stderr: &Path,
) -> Result<BTreeMap<String, f64>, String> {
    if !status.success() {
        return Err(with_last_words(format!("it crashed ({status})"), stdout, stderr));
    }
    let line = last_lines(stdout).next().unwrap_or_default();
    let last: Value =
        playcall::input::parse(&line).map(|document| document.value).unwrap_or_default();
    let numbers = last
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(name, value)| Some((name.clone(), value.as_f64()?)));
    match last["score"].is_number() {
        true => Ok(numbers.collect()),
        false => Err(format!("its last line is not {{\"score\": N}} but {:?}", quoted(line))),
    }
}

/// Several lines, since a panic or a traceback does not end with its cause.
fn with_last_words(failure: String, stdout: &Path, stderr: &Path) -> String {
    let lines = last_lines(stderr).take(4).chain(last_lines(stdout).take(1)).map(quoted);
    let words: Vec<_> = lines.chain([failure]).collect();
    Vec::from_iter(words.into_iter().rev()).join("\n")
}

fn quoted(line: String) -> String {
    line.chars().take(200).collect()
}

/// Those that are not blank, the last first.
fn last_lines(path: &Path) -> impl Iterator<Item = String> {
    let lines = File::open(path).into_iter().flat_map(RawRevLines::new).map_while(Result::ok);
    lines
        .map(|line| String::from_utf8_lossy(&line).trim().to_owned())
        .filter(|line| !line.is_empty())
}
