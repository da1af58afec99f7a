//! `mousedyn record`

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::ensure;
use mousedyn_command::recording::to_csv;
use mousedyn_flow::enroll::ROUNDS;
use mousedyn_flow::enroll::rounds::Rounds;
use mousedyn_flow::enroll::warm_up;
use mousedyn_flow::screen::{Purpose, Screen};
use mousedyn_model::recording::Recording;

use crate::{console, files, output, users};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write the recording, instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Rounds of 16 movements, each an attempt in the recording
    #[arg(long, default_value_t = ROUNDS as u8, value_parser = clap::value_parser!(u8).range(1..=16))]
    rounds: u8,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    users::require_root()?;
    match &arguments.output {
        Some(path) => files::check_writable(path)?,
        None => ensure!(
            !std::io::stdout().is_terminal(),
            "name a file with --output, or redirect"
        ),
    }
    let rounds = console::on_stage("record".to_owned(), |stage| {
        let mut hand = warm_up::begin(stage, &Screen::Welcome(Purpose::Record), None)?;
        Rounds::record(stage, &mut hand, arguments.rounds.into())
    })?;
    let text = to_csv(&Recording::from_movements(&rounds.movements()));
    match &arguments.output {
        Some(path) => files::write(path, &text),
        None => output::print(&text),
    }
}
