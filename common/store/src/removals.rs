//! What root has removed, kept so that an export can carry it and an import does not undo it.

use mousedyn_model::device::Kind;
use serde::{Deserialize, Serialize};

use crate::error::{Error, if_present};
use crate::format;
use crate::store::Store;

const FILE: &str = ".removed.toml";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Removals {
    /// A random name for the store that keeps them, by which it knows its own exports.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<Removal>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    pub user: String,
    /// Whether the user was left with only the password.
    pub is_all: bool,
    /// The sheets of recovery codes that went with them.
    pub sheets: Vec<String>,
    pub enrollments: Vec<Mark>,
}

/// Names one of a user's enrollments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub device: Kind,
    pub enrolled: u64,
}

impl Removals {
    pub fn of<'a>(&'a self, user: &'a str) -> impl Iterator<Item = &'a Removal> {
        self.removed.iter().filter(move |one| one.user == user)
    }

    pub fn has(&self, user: &str, mark: Mark) -> bool {
        self.of(user).any(|one| one.enrollments.contains(&mark))
    }

    pub fn sheets(&self, user: &str) -> Vec<String> {
        self.of(user).flat_map(|one| one.sheets.clone()).collect()
    }

    pub fn add(&mut self, removal: Removal) {
        if !self.removed.contains(&removal) {
            self.removed.push(removal);
        }
    }
}

impl Store {
    pub fn removals(&self) -> Result<Removals, Error> {
        let root = self.open()?;
        let decode = |text: &str| format::decode(text, &root.path(FILE), "delete it");
        let text = if_present(root.read(FILE))?;
        text.map_or(Ok(Removals::default()), |text| decode(&text))
    }

    /// Writes only if there is a change.
    pub fn change_removals(&self, change: impl FnOnce(&mut Removals)) -> Result<(), Error> {
        let root = self.open()?;
        let lock = root.lock()?;
        let before = self.removals()?;
        let mut after = before.clone();
        change(&mut after);
        match after == before {
            true => Ok(()),
            false => lock.replace(FILE, &format::encode(&after)),
        }
    }
}
