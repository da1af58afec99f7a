//! `mousedyn-watch pretrain`

use std::path::PathBuf;

use super::files;
use crate::images;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder for each person, with enroll.csv and probe.csv
    #[arg(value_name = "FOLDER", required = true, num_args = 2..)]
    people: Vec<PathBuf>,
    /// Where to write the weights; the build takes watch/src/images/trunk.bin
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// How many batches to train on
    #[arg(long, value_name = "COUNT", default_value_t = 1000)]
    steps: usize,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let inputs = arguments.people.iter().flat_map(|p| files::recordings(p));
    files::check_apart(&arguments.output, inputs)?;
    let mut sum = 0.0;
    let progress = |step, loss| {
        sum += loss;
        if step % 100 == 0 {
            eprintln!("step {step}: loss {:.2}", std::mem::take(&mut sum) / 100.0);
        }
    };
    let weights = images::pretrain(
        &files::read_people(&arguments.people)?,
        arguments.steps,
        progress,
    )?;
    files::write(&arguments.output, &weights)
}
