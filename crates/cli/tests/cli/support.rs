use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, Output};

use playcall::Value;
use tempfile::TempDir;

pub const REQUEST: &str = r#"{"state":{"air":"low"},"questions":{"go":{"type":"choice","instructions":"Where?","criteria":{"down":"Dive","up":"Surface"}}},"floor":{"go":"up"}}"#;

/// A working folder with a home of its own.
pub struct Desk(TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playcall"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env("PLAYCALL_HOME", self.path("home"));
        command.env_remove("PLAYCALL_PROVIDER").env_remove("PLAYCALL_SEED");
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        run(&mut self.command(line))
    }
}

pub fn run(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: status.code().unwrap(), out: text(stdout), err: text(stderr) }
    }
}

impl Ran {
    pub fn lines(&self) -> Vec<Value> {
        assert_eq!(self.code, 0, "{}", self.err);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn assert_refused(&self, wanted: &str) {
        assert_eq!((self.code, self.out.as_str()), (2, ""), "{}", self.err);
        assert!(self.err.contains(wanted), "{:?} should hold {wanted:?}", self.err);
    }
}

/// The address of a server that hangs up on everyone.
pub fn dead_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    url
}
