//! `mousedyn-watch explain`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, bail};

use super::files;
use crate::model::Model;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file from `mousedyn-watch train --method images`
    model: PathBuf,
    /// The attempts
    recording: PathBuf,
    /// Which of them to draw
    #[arg(long, value_name = "NUMBER", default_value = "1")]
    attempt: NonZeroUsize,
    /// Where to write the picture, as SVG
    #[arg(long, value_name = "PICTURE")]
    output: PathBuf,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    files::check_apart(&arguments.output, [&arguments.model, &arguments.recording])?;
    let Model::Images(images) = files::read_model(&arguments.model)? else {
        bail!("only a model trained with `--method images` has a picture");
    };
    let attempts = files::read_attempts(&arguments.recording)?;
    let attempt = attempts.get(arguments.attempt.get() - 1).with_context(|| {
        format!(
            "{} ends at attempt {}",
            arguments.recording.display(),
            attempts.len()
        )
    })?;
    files::write(&arguments.output, images.explain(attempt)?)
}
