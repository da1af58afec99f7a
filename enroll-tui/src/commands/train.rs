//! `mousedyn train`

use std::path::PathBuf;

use anyhow::{Context, ensure};
use mousedyn_lab::bundle;
use mousedyn_lab::later::learn_day;
use mousedyn_lab::method::Method;
use mousedyn_lab::recognizer::Recognizer;
use mousedyn_model::journal::Journal;
use mousedyn_model::pointer::Population;
use mousedyn_model::signals::{Attempt, Signals, Statistics};

use crate::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// The owner's rounds, one attempt each
    recording: PathBuf,
    /// Where to write the template
    #[arg(long, value_name = "TEMPLATE")]
    output: PathBuf,
    /// One later day, each attempt a sitting of the owner's; oldest first. Only the default method's
    /// pointer learns from them
    #[arg(long, value_name = "RECORDING")]
    later: Vec<PathBuf>,
    /// `default`, or `paper` or `knn` for the published baselines
    #[arg(long, value_name = "NAME", default_value_t)]
    method: Method,
    /// Any of `pointer`, `keys` and `gaze`; by default, those that the recording has
    #[arg(long, value_delimiter = ',', value_parser = ["pointer", "keys", "gaze"], ignore_case = true, hide_possible_values = true)]
    signals: Vec<String>,
    /// Another person on the same machine. Checked, but unused: the methods are one-class
    #[arg(long, value_name = "RECORDING")]
    cohort: Vec<PathBuf>,
    /// Statistics from `mousedyn fit`, in place of the shipped ones
    #[arg(long, value_name = "FILE")]
    population: Option<PathBuf>,
    /// Statistics from `mousedyn fit-signals`, in place of the shipped ones
    #[arg(long, value_name = "FILE")]
    statistics: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let inputs = arguments.cohort.iter().chain([&arguments.recording]);
    let inputs = inputs
        .chain(&arguments.later)
        .chain(&arguments.population)
        .chain(&arguments.statistics);
    files::check_apart(&arguments.output, inputs)?;
    for other in &arguments.cohort {
        files::read_recording(other)?;
    }
    let attempts = Attempt::all(&files::read_recording(&arguments.recording)?);
    let mut journal = Journal::of(&attempts, signals(&arguments, Signals::of(&attempts))?);
    drop(attempts);
    let population = arguments.population.as_ref();
    let population = population.map(|path| files::parse(path, Population::from_toml));
    let statistics = arguments.statistics.as_ref();
    let statistics = statistics.map(|path| files::parse(path, Statistics::from_toml));
    let (population, statistics) = (population.transpose()?, statistics.transpose()?);
    let follows_shipped = population.is_none() && statistics.is_none();
    let name = || arguments.recording.display().to_string();
    let train = |journal: &Journal| {
        let (population, statistics) = (population.as_ref(), statistics.as_ref());
        Recognizer::train(arguments.method, journal, population, statistics).with_context(name)
    };
    let mut recognizer = train(&journal)?;
    for (number, day) in (1..).zip(&arguments.later) {
        let day = files::read_recording(day)?.movements();
        // Matches barely change the next day's verdicts, so they wait for the last training.
        if let Recognizer::Login(template) = &recognizer
            && (learn_day(&mut journal, template, day) || number == arguments.later.len())
        {
            recognizer = train(&journal)?;
        }
    }
    let text = bundle::write(&recognizer, &journal, follows_shipped).with_context(name)?;
    files::write(&arguments.output, text)
}

/// The signals that are named, each of which the recording must have and the method must use.
fn signals(arguments: &Arguments, recorded: Signals) -> anyhow::Result<Signals> {
    let (signals, method) = (&arguments.signals, &arguments.method);
    let choose = |name: &str, is_recorded: bool, is_used: bool| {
        let is_named = signals
            .iter()
            .any(|signal| signal.eq_ignore_ascii_case(name));
        ensure!(
            !is_named || is_used,
            "the method `{method}` does not use {name}"
        );
        ensure!(
            !is_named || is_recorded,
            "{} has no {name} to judge by",
            arguments.recording.display()
        );
        Ok(is_named || signals.is_empty() && is_recorded && is_used)
    };
    Ok(Signals {
        pointer: choose("pointer", recorded.pointer, true)?,
        keys: choose("keys", recorded.keys, *method != Method::Paper)?,
        gaze: choose("gaze", recorded.gaze, *method == Method::Default)?,
    })
}
