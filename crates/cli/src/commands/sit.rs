use clap::ValueEnum;
use playcall::{Config, Value, input, json};
use playcall_server::agent::{self, Remote, Sit, Sitting};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::failure::Failure;
use crate::runtime;
use crate::show::{Output, plain};

#[derive(clap::Args)]
pub struct Args {
    /// The game's name in the server's config
    game: String,
    /// The running server [default: this computer's]
    #[arg(long)]
    url: Option<String>,
    /// One of the game's named servers
    #[arg(long, value_name = "NAME")]
    server: Option<String>,
    /// The room [default: any with people in it]
    #[arg(long, value_name = "NAME")]
    room: Option<String>,
    /// A pass from the office [default: one is made, and revoked on leaving]
    #[arg(long, env = "PLAYCALL_PASS", hide_env_values = true)]
    pass: Option<String>,
    /// The name that players see, before the AI mark
    #[arg(long, value_name = "NAME")]
    label: Option<String>,
    /// Who decides [default: you, with a line of {goal, args, say, sayArgs} for each act]
    #[arg(long, value_enum)]
    brain: Option<Brain>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Brain {
    /// A free model on this computer
    Local,
}

pub fn run(args: Args, config: &Config, output: &mut Output) -> Result<(), Failure> {
    let remote = args.url.as_deref().map_or_else(|| Remote::here(config), Remote::at)?;
    let mut sit = Sit::default();
    (sit.game, sit.server, sit.room, sit.pass, sit.label) =
        (args.game, args.server, args.room, args.pass, args.label);
    sit.brain = args.brain.map(|Brain::Local| agent::Brain::Local);
    runtime::block_on(async {
        let (stop, sitting) =
            (runtime::told_to_stop()?, Sitting::sit(&remote, config, &sit).await?);
        let played = tokio::select! {
            played = play(&sitting, sit.brain.is_some(), output) => played,
            () = sitting.closed() => Err(Failure::other(
                "the seat is lost: the room or the server closed, or the pass ended",
            )),
            () = stop => Ok(()),
        };
        sitting.stand().await;
        played
    })
}

async fn play(sitting: &Sitting, has_brain: bool, output: &mut Output) -> Result<(), Failure> {
    let mut show = |look: Value| {
        output.print(&look, || Vec::from_iter(format!("{look:#}").lines().map(plain)).join("\n"))
    };
    show(sitting.look().await)?;
    if has_brain {
        return std::future::pending().await;
    }
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    while let Some(line) = lines.next_line().await.map_err(Failure::other)? {
        show(match input::parse(&line) {
            _ if line.trim().is_empty() => sitting.look().await,
            Ok(act) => sitting
                .act(&act.value)
                .await
                .map_or_else(|refusal| refusal.body(), |()| json!({"ok": true})),
            Err(bad) => {
                json!({"ok": false, "error": "bad-request", "message": bad.problem.to_string()})
            }
        })?;
    }
    Ok(())
}
