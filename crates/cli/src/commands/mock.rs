use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::PathBuf;

use playcall::json;
use playcall::mock::{Mock, Script};

use crate::failure::Failure;
use crate::input::Input;
use crate::show::Output;

/// Its steps are all held at once.
const LARGEST_SCRIPT: usize = 1024 * 1024;

#[derive(clap::Args)]
pub struct Args {
    /// A loopback address; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:9000")]
    listen: SocketAddr,
    /// Wait this long before each reply
    #[arg(long, value_name = "N", default_value_t = 0)]
    delay_ms: u64,
    /// Reply to every call with this error status
    #[arg(long, value_name = "CODE", value_parser = clap::value_parser!(u16).range(400..600))]
    status: Option<u16>,
    /// Go wrong on every call in this way
    #[arg(
        long,
        value_parser = ["hang", "cut-off", "garbage", "nonsense"],
        conflicts_with = "status"
    )]
    fault: Option<String>,
    /// A JSON list, or JSON Lines, of steps to take in turn
    #[arg(long, value_name = "FILE", conflicts_with_all = ["delay_ms", "status", "fault"])]
    script: Option<PathBuf>,
}

pub fn run(args: &Args, output: &mut Output) -> Result<(), Failure> {
    let mock = Mock::start(args.listen, script(args)?).map_err(|cause| {
        let message = format!("cannot listen on {}: {cause}", args.listen);
        if cause.kind() == ErrorKind::InvalidInput {
            Failure::BadInput(message)
        } else {
            Failure::Other(message)
        }
    })?;
    output
        .print(&json!({ "url": mock.url() }), || format!("A mock provider is at {}", mock.url()))?;
    loop {
        std::thread::park();
    }
}

fn script(args: &Args) -> Result<Script, Failure> {
    let Some(path) = &args.script else {
        let step = json!({"delay_ms": args.delay_ms, "status": args.status, "fault": args.fault});
        return Script::from_value(&step).map_err(Failure::BadInput);
    };
    let input = Input::read(Some(path))?;
    if input.text.len() > LARGEST_SCRIPT {
        return Err(input.bad("too large; the limit for a script is 1 MiB"));
    }
    let steps = input.documents().map(|step| Ok(step?.value)).collect::<Result<_, Failure>>()?;
    Script::from_value(&steps).map_err(|problem| input.bad(problem))
}
