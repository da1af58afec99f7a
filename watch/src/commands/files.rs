//! The recordings and models that are named on the command line.

use std::path::{Path, PathBuf};

use anyhow::ensure;
pub use mousedyn_command::files::{check_apart, write};
use mousedyn_command::files::{read, read_recording};
use mousedyn_watchd::action::{self, Action};

use crate::model::Model;

/// Unpacked, a model can take thirty times its size. A trained one has a few megabytes at most.
const MOST_MODEL_BYTES: usize = 16 << 20;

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
    let bytes = read(path)?;
    ensure!(
        bytes.len() <= MOST_MODEL_BYTES,
        "{} is larger than a model's limit of {} MiB",
        path.display(),
        MOST_MODEL_BYTES >> 20
    );
    Ok(Model::from_toml(&String::from_utf8_lossy(&bytes), path)?)
}
