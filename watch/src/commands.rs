//! The command line.

mod explain;
mod files;
mod pretrain;
mod profile;
mod replay;
mod score;
mod status;
mod train;

use std::process::ExitCode;

use clap::Parser;
use mousedyn_command::output::complain;

use crate::service::BadSettings;

const PROGRAM: &str = "mousedyn-watch";
/// `EX_CONFIG`, after which the unit does not start the service again.
const BAD_SETTINGS: u8 = 78;

/// Notices a stranger at an unlocked machine, by how they point and type
#[derive(Parser)]
#[command(name = PROGRAM, version)]
enum Command {
    /// Watch the users named in the settings; systemd starts this
    Run,
    /// Show trust, the reasons, and how far learning has got
    Status(status::Arguments),
    /// Add a recording to what is known of a user, in place of waiting
    Teach(profile::Teach),
    /// Delete what is known of a user, so that learning starts again
    Forget(profile::Forget),
    /// Make a model from a recording
    Train(train::Arguments),
    /// Judge each attempt in a recording against a model
    Score(score::Arguments),
    /// Measure false locks and the time to lock, on recordings of several people
    Replay(replay::Arguments),
    /// Draw what an `images` model finds unlike the owner
    Explain(explain::Arguments),
    /// Retrain the weights that `images` starts from
    Pretrain(pretrain::Arguments),
}

pub fn main() -> ExitCode {
    let Err(error) = Command::parse().run() else {
        return ExitCode::SUCCESS;
    };
    complain(PROGRAM, &format!("{error:#}"));
    match error.is::<BadSettings>() {
        true => BAD_SETTINGS.into(),
        false => ExitCode::FAILURE,
    }
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Run => as_root(crate::service::run),
            Self::Status(arguments) => as_root(|| status::run(arguments)),
            Self::Teach(arguments) => as_root(|| profile::teach(arguments)),
            Self::Forget(arguments) => as_root(|| profile::forget(arguments)),
            Self::Train(arguments) => train::run(arguments),
            Self::Score(arguments) => score::run(arguments),
            Self::Replay(arguments) => replay::run(arguments),
            Self::Explain(arguments) => explain::run(arguments),
            Self::Pretrain(arguments) => pretrain::run(arguments),
        }
    }
}

fn as_root(run: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<()> {
    let is_root = rustix::process::geteuid().is_root();
    anyhow::ensure!(is_root, "only root may do this; use sudo");
    run()
}
