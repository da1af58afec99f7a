//! `mousedyn-watch score`

use std::path::PathBuf;

use mousedyn_command::output::say;

use super::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file from `mousedyn-watch train`
    model: PathBuf,
    /// The attempts, each judged alone
    recording: PathBuf,
    /// Print a JSON object for each attempt
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let model = files::read_model(&arguments.model)?;
    for (number, attempt) in (1..).zip(files::read_attempts(&arguments.recording)?) {
        let judgement = model.judge(&attempt)?;
        let outcome = if judgement.accepted {
            "accepted"
        } else {
            "rejected"
        };
        say(match judgement.score {
            _ if arguments.json => serde_json::to_string(&judgement)?,
            Some(score) => format!("attempt {number}: {outcome}, score {score:.2}"),
            None => format!("attempt {number}: {outcome}, too little to score"),
        })?;
    }
    Ok(())
}
