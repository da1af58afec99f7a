//! `mousedyn score`

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::Context;
use mousedyn_lab::judgement::Judgement;
use mousedyn_model::signals::Attempt;
use mousedyn_model::template::Strictness;

use crate::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file from `mousedyn train`
    template: PathBuf,
    /// The attempts, each judged alone
    recording: PathBuf,
    /// Print a JSON object for each attempt
    #[arg(long)]
    json: bool,
    /// `lenient`, `balanced` or `strict`
    #[arg(long, value_name = "NAME", default_value_t)]
    strictness: Strictness,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let recognizer = files::read_template(&arguments.template)?;
    let attempts = Attempt::all(&files::read_recording(&arguments.recording)?);
    let mut output = std::io::stdout().lock();
    for (number, attempt) in (1..).zip(&attempts) {
        let judgement = recognizer.judge(attempt, arguments.strictness);
        let line = if arguments.json {
            serde_json::to_string(&judgement)?
        } else {
            format!("attempt {number}: {}", describe(judgement))
        };
        match writeln!(output, "{line}") {
            // The reader, such as `head`, has seen enough.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
            written => written.context("cannot write the results")?,
        }
    }
    Ok(())
}

fn describe(judgement: Judgement) -> String {
    let outcome = if judgement.accepted {
        "accepted"
    } else {
        "rejected"
    };
    match judgement.score {
        Some(score) if judgement.movements == 0 => format!("{outcome}, score {score:.1}"),
        Some(score) => format!(
            "{outcome} after {} movements, score {score:.1}",
            judgement.movements
        ),
        None => format!("{outcome}, too little to score"),
    }
}
