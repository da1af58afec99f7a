//! The recordings and models that are named on the command line.

use std::path::{Path, PathBuf};

pub use mousedyn_command::files::{check_apart, write};
use mousedyn_command::files::{read, read_recording};
use mousedyn_watchd::action::{self, Action};

use crate::model::Model;

/// The actions of each attempt in a recording.
pub fn read_attempts(path: &Path) -> anyhow::Result<Vec<Vec<Action>>> {
    Ok(read_recording(path)?
        .attempts()
        .iter()
        .map(|rows| action::actions(rows))
        .collect())
}

pub fn read_people(folders: &[PathBuf]) -> anyhow::Result<Vec<Vec<Vec<Action>>>> {
    let person = |folder: &PathBuf| {
        let [earlier, later] = recordings(folder).map(|path| read_attempts(&path));
        Ok(earlier?.into_iter().chain(later?).collect())
    };
    folders.iter().map(person).collect()
}

/// Those in one person's folder, the earlier first.
pub fn recordings(folder: &Path) -> [PathBuf; 2] {
    ["enroll.csv", "probe.csv"].map(|name| folder.join(name))
}

pub fn read_model(path: &Path) -> anyhow::Result<Model> {
    Ok(Model::from_toml(
        &String::from_utf8_lossy(&read(path)?),
        path,
    )?)
}
