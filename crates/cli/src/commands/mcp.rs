use playcall::Config;
use playcall_server::agent::Remote;

use crate::failure::Failure;
use crate::runtime;

#[derive(clap::Args)]
pub struct Args {
    /// Work against this running server, with the token in PLAYCALL_OWNER_TOKEN
    #[arg(long)]
    url: Option<String>,
}

pub fn run(args: &Args, config: Config) -> Result<(), Failure> {
    let remote = args.url.as_deref().map(Remote::at).transpose()?;
    runtime::block_on(async {
        Ok(playcall_server::mcp::serve_stdio(config, remote, runtime::told_to_stop()?).await?)
    })
}
