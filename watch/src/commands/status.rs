//! `mousedyn-watch status`

use anyhow::bail;
use mousedyn_command::output::print;
use mousedyn_store::Error;
use mousedyn_watchd::service::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let status = read()?;
    let text = match arguments.json {
        true => serde_json::to_string(&status)?,
        false => status.to_string(),
    };
    print(&(text + "\n"))
}

pub fn read() -> anyhow::Result<Status> {
    // systemd removes the folder when the service ends, however it ends.
    match Status::folder().and_then(|folder| Status::read(&folder)) {
        Err(Error::Missing(_)) => {
            bail!("the service is not running; see `systemctl status mousedyn-watch`")
        }
        status => Ok(status?),
    }
}
