use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, Output};

use std::sync::LazyLock;

use playcall::Value;
use tempfile::TempDir;

pub const REQUEST: &str = r#"{"state":{"air":"low"},"questions":{"go":{"type":"choice","instructions":"Where?","criteria":{"down":"Dive","up":"Surface"}}},"floor":{"go":"up"}}"#;

pub const KEY: &str = "sk-test-0123456789abcdef";

static NO_OLLAMA: LazyLock<String> = LazyLock::new(dead_server);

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

    /// Makes a keyed provider of this kind the one in use. `more` continues its table.
    pub fn using(kind: &str, url: &str, more: &str) -> Self {
        let desk = Self::new();
        let table = format!("kind = '{kind}'\nbase_url = '{url}'\nkey_env = 'TEST_KEY'");
        desk.write(
            "playcall.toml",
            format!("provider = 'main'\n[providers.main]\n{table}\n{more}"),
        );
        desk
    }

    pub fn ask(&self, requests: &str) -> Vec<Value> {
        self.write("requests.jsonl", requests).run("ask requests.jsonl --json").lines()
    }

    pub fn last_record(&self) -> Value {
        self.run("history --json").lines().pop().unwrap()
    }

    pub fn spent(&self, guard: &str) -> f64 {
        let guards = self.run("spend --json").lines();
        guards.iter().find(|line| line["guard"] == guard).unwrap()["spent"].as_f64().unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playcall"));
        command.args(line.split_whitespace()).current_dir(self.0.path());

        // The developer's own settings must not send a test anywhere.
        let prefixes = ["PLAYCALL_", "TYPESAFE_", "CLOUDFLARE_", "ANTHROPIC_", "OPENAI_"];
        for (name, _) in
            std::env::vars().filter(|(name, _)| prefixes.iter().any(|p| name.starts_with(p)))
        {
            command.env_remove(name);
        }
        command
            .env("PLAYCALL_HOME", self.path("home"))
            .env("OLLAMA_HOST", &*NO_OLLAMA)
            .env("TEST_KEY", KEY);
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        run(&mut self.command(line))
    }

    /// Runs a command after a line of shell that sets its limits.
    #[cfg(unix)]
    pub fn run_limited(&self, limits: &str, line: &str) -> Ran {
        let (plain, mut limited) = (self.command(line), Command::new("sh"));
        limited.arg("-c").arg(format!("{limits}; exec \"$0\" \"$@\"")).current_dir(self.0.path());
        for (name, value) in plain.get_envs() {
            limited.env(name, value.unwrap_or_default());
        }
        run(limited.arg(plain.get_program()).args(plain.get_args()))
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

/// One question of each type, with structured text and a one-sided yes/no.
pub const THREE_TYPES: &str = r#"{"state":{"zone":"bow","air":14.0},"questions":{"go":{"type":"choice","instructions":{"question":"Where?"},"criteria":{"up":"Surface","down":null}},"lamp":{"type":"noul","instructions":"Light it?","criteria":{"true":"It is dark"}},"fear":{"type":"score","instructions":"How afraid?","criteria":["Calm","Uneasy","Terrified"]}}}"#;

pub fn assert_says(result: &Value, why: &str, wanted: &str) {
    assert!(
        result["why"] == why && result["message"].as_str().unwrap().contains(wanted),
        "{result}"
    );
}
