//! `mousedyn fit-signals`

use std::path::PathBuf;

use mousedyn_lab::fit_signals::fit;
use mousedyn_model::signals::Attempt;

use crate::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder with a folder for each person, which holds enroll.csv and probe.csv
    #[arg(value_name = "STUDY", required = true)]
    studies: Vec<PathBuf>,
    /// Where to write the statistics
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let studies = files::read_studies(&arguments.studies, Attempt::all)?;
    files::write(&arguments.output, fit(&studies)?.to_toml())
}
