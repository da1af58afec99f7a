//! `mousedyn-watch replay`

use std::path::PathBuf;

use anyhow::Context;
use mousedyn_command::output::print;
use mousedyn_model::template::Strictness;

use super::files;
use crate::replay::replay;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder for each person, with enroll.csv and the later probe.csv
    #[arg(value_name = "FOLDER", required = true, num_args = 2..)]
    people: Vec<PathBuf>,
    /// `lenient`, `balanced` or `strict`
    #[arg(long, value_name = "NAME", default_value_t)]
    strictness: Strictness,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let people = files::read_people(&arguments.people)?;
    let figures = replay(&people, arguments.strictness)
        .context("too little input: nobody was learned before their recordings ended")?;
    print(&(serde_json::to_string_pretty(&figures)? + "\n"))
}
