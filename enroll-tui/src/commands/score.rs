//! `mousedyn score`

use std::path::PathBuf;

use mousedyn_lab::bundle;
use mousedyn_lab::judgement::Judgement;
use mousedyn_model::signals::Attempt;
use mousedyn_model::template::Strictness;

use crate::output::print;
use crate::{files, verdict};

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
    let recognizer = files::parse(&arguments.template, bundle::read)?;
    let attempts = Attempt::all(&files::read_recording(&arguments.recording)?);
    for (number, attempt) in (1..).zip(&attempts) {
        let judgement = recognizer.judge(attempt, arguments.strictness);
        let line = if arguments.json {
            serde_json::to_string(&judgement)?
        } else {
            format!("attempt {number}: {}", describe(judgement))
        };
        print(&(line + "\n"))?;
    }
    Ok(())
}

fn describe(judgement: Judgement) -> String {
    let outcome = verdict::word(judgement.accepted);
    match judgement.score {
        Some(score) if judgement.movements == 0 => format!("{outcome}, score {score:.1}"),
        Some(score) => format!(
            "{outcome} after {} movements, score {score:.1}",
            judgement.movements
        ),
        None => format!("{outcome}, too little to score"),
    }
}
