//! `mousedyn fit-signals`

use std::path::{Path, PathBuf};

use mousedyn_lab::fit_signals::{Participant, fit};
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
    let read = |study: &PathBuf| {
        files::people(study)?
            .iter()
            .map(|p| participant(p))
            .collect()
    };
    let studies: anyhow::Result<Vec<_>> = arguments.studies.iter().map(read).collect();
    files::write(&arguments.output, fit(&studies?)?.to_toml())
}

fn participant(folder: &Path) -> anyhow::Result<Participant> {
    let read = |path: &Path| files::read_recording(path).map(|all| Attempt::all(&all));
    let attacks = folder.join("impostor.csv");
    Ok(Participant {
        enroll: read(&folder.join("enroll.csv"))?,
        probe: read(&folder.join("probe.csv"))?,
        impostor: attacks.exists().then(|| read(&attacks)).transpose()?,
    })
}
