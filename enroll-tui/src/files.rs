//! The templates and studies that are named on the command line.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use mousedyn_command::files::read;
pub use mousedyn_command::files::{check_apart, check_writable, read_recording, write, write_with};
use mousedyn_lab::study::Subject;
use mousedyn_model::recording::Recording;

/// Reads a text file with its parser, whose error gains the file's name.
pub fn parse<T, E>(path: &Path, parser: impl Fn(&str) -> Result<T, E>) -> anyhow::Result<T>
where
    Result<T, E>: Context<T, E>,
{
    parser(&String::from_utf8_lossy(&read(path)?)).with_context(|| path.display().to_string())
}

/// A study's folders, one for each person, in the order of their names.
fn people(study: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let list = || study.read_dir()?.map(|entry| Ok(entry?.path())).collect();
    let listed: std::io::Result<Vec<PathBuf>> = list();
    let mut people = listed.with_context(|| format!("cannot list {}", study.display()))?;
    people.retain(|person| person.is_dir() && !name(person).starts_with('.'));
    people.sort();
    ensure!(
        !people.is_empty(),
        "{} is no study: it needs a folder for each person, with enroll.csv and probe.csv",
        study.display()
    );
    Ok(people)
}

/// The last part of a path.
fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

pub fn read_studies<A>(
    studies: &[PathBuf],
    attempts: fn(&Recording) -> Vec<A>,
) -> anyhow::Result<Vec<Vec<Subject<A>>>> {
    (studies.iter().map(|study| read_study(study, attempts))).collect()
}

/// `attempts` takes from each recording what is wanted of it.
pub fn read_study<A>(
    study: &Path,
    attempts: fn(&Recording) -> Vec<A>,
) -> anyhow::Result<Vec<Subject<A>>> {
    let read = |path: &Path| read_recording(path).map(|recording| attempts(&recording));
    let subject = |person: &PathBuf| {
        let attacks = person.join("impostor.csv");
        let probe = read(&person.join("probe.csv"))?;
        let days = person.join("days.txt");
        Ok(Subject {
            name: name(person),
            enroll: read(&person.join("enroll.csv"))?,
            days: (days.exists().then(|| read_days(&days, probe.len()))).transpose()?,
            probe,
            impostor: attacks.exists().then(|| read(&attacks)).transpose()?,
        })
    };
    people(study)?.iter().map(subject).collect()
}

/// The file names the day of each attempt. Returns how many attempts each day has.
fn read_days(path: &Path, attempts: usize) -> anyhow::Result<Vec<usize>> {
    let text = String::from_utf8_lossy(&read(path)?).into_owned();
    let days: Vec<_> = text.split_whitespace().collect();
    ensure!(
        days.len() == attempts,
        "{} names {} days for the {attempts} attempts in probe.csv",
        path.display(),
        days.len()
    );
    Ok(days.chunk_by(|a, b| a == b).map(<[_]>::len).collect())
}
