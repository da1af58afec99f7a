//! The `mousedyn` command.

#![forbid(unsafe_code)]

pub mod changes;
mod commands;
mod console;
mod files;
mod greeter;
mod lockers;
mod machine;
mod output;
mod readiness;
mod remote;
mod selinux;
mod service;
mod simulated;
mod terminal;
mod users;
mod verdict;

use std::process::ExitCode;

use self::commands::Command;
use self::output::Answer;

pub fn main() -> ExitCode {
    match Command::from_arguments().run() {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            output::complain(format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
