//! `mousedyn fit`

use std::path::PathBuf;

use mousedyn_lab::fit::{FEWEST_FOR_SCALE, fit};
use mousedyn_lab::study::Subject;
use mousedyn_model::recording::Recording;

use crate::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder with a folder for each person, which holds enroll.csv and probe.csv
    #[arg(value_name = "STUDY", required = true)]
    studies: Vec<PathBuf>,
    /// Where to write the statistics, with the scale and the stopping rule
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let mut studies: Vec<Vec<_>> = Vec::new();
    for path in &arguments.studies {
        let people = files::read_study(path, Recording::movements)?;
        studies.push(people.iter().map(Subject::sittings).collect());
    }
    let population = fit(&studies)?;
    if studies.iter().all(|study| study.len() < FEWEST_FOR_SCALE) {
        eprintln!("No study has {FEWEST_FOR_SCALE} people, so the scale is the shipped one.");
    }
    files::write(&arguments.output, population.to_toml())
}
