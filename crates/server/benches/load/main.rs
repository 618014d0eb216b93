//! The gateway and the rooms under load, on loopback, with guards and history on.
//!
//! The server is a child process, so that its memory is its own. It shares the machine with the
//! load and with a mock provider that answers at once.

mod gateway;
mod litellm;
mod rooms;
mod subject;

use playcall::mock::{Mock, Script};
use playcall::{Value, json};

use subject::Subject;

/// As in the `playcall` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn request(turn: u64) -> Value {
    json!({
        "model": "jev-latest",
        "state": {
            "turn": turn,
            "party": [{"health": "tired"}, {"health": "fit"}],
            "weather": "snow",
        },
        "questions": {
            "lair": {"type": "choice", "instructions": "Where do the wolves wait?",
                     "criteria": {
                         "ridge": "Up high",
                         "pass": "In the pass",
                         "camp": "By the camp",
                     }},
            "howl": {"type": "noul", "instructions": "Do they howl?"},
        },
    })
}

fn main() -> Outcome {
    playcall_tls::install_cryptography();
    if let Ok(config) = std::env::var(subject::CONFIG) {
        return subject::serve(&config);
    }
    rlimit::increase_nofile_limit(u64::MAX)?;
    let mock = Mock::start(([127, 0, 0, 1], 0).into(), Script::default())?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        gateway::measure(&mock.url(), &Subject::start(&mock.url())?).await?;
        if std::env::args().any(|arg| arg == "gateway") {
            return Ok(());
        }
        rooms::measure(&mock.url()).await
    })
}
