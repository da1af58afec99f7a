//! `mousedyn-watch train`

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use mousedyn_command::output::complain;
use mousedyn_watchd::action::Action;
use mousedyn_watchd::format::PROGRAM;

use super::files;
use crate::model::{Method, Model};

#[derive(clap::Args)]
pub struct Arguments {
    /// The owner's ordinary work
    recording: PathBuf,
    /// Where to write the model
    #[arg(long, value_name = "MODEL")]
    output: PathBuf,
    /// How to judge
    #[arg(
        long,
        value_name = "NAME",
        value_enum,
        ignore_case = true,
        default_value_t
    )]
    method: Method,
    /// Someone else's work on the same machine; give it once for each person
    #[arg(long, value_name = "RECORDING")]
    cohort: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let inputs = arguments.cohort.iter().chain([&arguments.recording]);
    files::check_apart(&arguments.output, inputs)?;
    let owner = files::read_attempts(&arguments.recording)?;
    let cohort = arguments
        .cohort
        .iter()
        .map(|path| read_other(path, arguments.method));
    let cohort = cohort.collect::<Result<Vec<_>, _>>()?;
    let model = Model::train(arguments.method, &owner, &cohort)
        .with_context(|| arguments.recording.display().to_string())?;
    files::write(&arguments.output, model.to_toml())
}

/// Input of which a method takes no notice is no error, so that one cohort serves every method.
fn read_other(path: &Path, method: Method) -> anyhow::Result<Vec<Vec<Action>>> {
    let (person, path) = (files::read_attempts(path)?, path.display());
    ensure!(
        person.iter().any(|attempt| !attempt.is_empty()),
        "{path} has no pointing or typing in it"
    );
    if !method.can_contrast(&person) {
        let warning = format!("{path} is not used: it has too little pointing for this method");
        complain(PROGRAM, &warning);
    }
    Ok(person)
}
