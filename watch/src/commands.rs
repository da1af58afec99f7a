//! The command line.

mod explain;
mod files;
mod pretrain;
mod profile;
mod replay;
mod score;
mod status;
mod train;
mod vouch;

use std::os::unix::process::CommandExt;
use std::process::{self, ExitCode};

use anyhow::Context;
use clap::Parser;
use mousedyn_command::output::complain;
use mousedyn_watchd::format::PROGRAM;

/// Notices a stranger at an unlocked machine, by how they point and type
#[derive(Parser)]
#[command(name = PROGRAM, version)]
enum Command {
    /// Show trust, what to expect, and how far learning has got
    Status(status::Arguments),
    /// Say "that was me" of a user's last alarm, so that it is learned
    Vouch(vouch::Arguments),
    /// Delete what is known of a user, so that learning starts again
    Forget(profile::Forget),
    /// Add a recording to what is known of a user, in place of waiting
    Teach(profile::Teach),
    /// Watch the users named in the settings, as the service does
    Run,
    /// Research: make a model from a recording
    Train(train::Arguments),
    /// Research: judge each attempt in a recording against a model
    Score(score::Arguments),
    /// Research: measure false locks and the time to lock, on recordings of several people
    Replay(replay::Arguments),
    /// Research: draw what an `images` model finds unlike the owner
    Explain(explain::Arguments),
    /// Research: retrain the weights that `images` starts from
    Pretrain(pretrain::Arguments),
}

pub fn main() -> ExitCode {
    let Err(error) = Command::parse().run() else {
        return ExitCode::SUCCESS;
    };
    complain(PROGRAM, &format!("{error:#}"));
    ExitCode::FAILURE
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Run => as_root(become_service),
            Self::Status(arguments) => as_root(|| status::run(arguments)),
            Self::Vouch(arguments) => as_root(|| vouch::run(arguments)),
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

/// The service is a program of its own, which is installed beside this one.
fn become_service() -> anyhow::Result<()> {
    let path = std::env::current_exe()?.with_file_name("mousedyn-watchd");
    Err(process::Command::new(&path).exec()).context(format!("cannot run {}", path.display()))
}

fn as_root(run: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<()> {
    let is_root = rustix::process::geteuid().is_root();
    anyhow::ensure!(is_root, "only root may do this; use sudo");
    run()
}
