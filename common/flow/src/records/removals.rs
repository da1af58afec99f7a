//! What root has removed, kept so that an export can carry it and an import does not undo it.

use mousedyn_model::device::Kind;
use serde::{Deserialize, Serialize};

use super::enrollment::Enrollment;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Removals {
    /// A random name for the store that keeps the list, by which it knows its own exports.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<Removal>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    pub user: String,
    /// Whether the user was left with only the password.
    pub is_all: bool,
    /// The number that a whole removal raised [`Removals::generation`] to. Format 2 has none.
    pub generation: Option<u32>,
    /// Seconds since 1970. Only root's own command gives a date, and format 2 has none.
    pub date: Option<u64>,
    /// The sheets of recovery codes that went with the enrollments.
    pub sheets: Vec<String>,
    pub enrollments: Vec<Mark>,
}

/// The name by which every machine knows one of a user's enrollments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark {
    pub device: Kind,
    pub enrolled: u64,
}

impl Removals {
    pub fn of<'a>(&'a self, user: &'a str) -> impl Iterator<Item = &'a Removal> {
        self.removed.iter().filter(move |one| one.user == user)
    }

    /// The removals that left the user with only the password.
    pub fn whole<'a>(&'a self, user: &'a str) -> impl Iterator<Item = &'a Removal> {
        self.of(user).filter(|one| one.is_all)
    }

    pub fn has(&self, user: &str, mark: Mark) -> bool {
        self.of(user).any(|one| one.enrollments.contains(&mark))
    }

    pub fn sheets(&self, user: &str) -> Vec<String> {
        self.of(user).flat_map(|one| one.sheets.clone()).collect()
    }

    /// How many times in a row the user has been removed as a whole. Removals on two machines that
    /// had not heard of each other's count as one, so neither undoes an enrollment made after it.
    pub fn generation(&self, user: &str) -> u32 {
        let counted = self.whole(user).map(|one| one.generation.unwrap_or(1));
        counted.max().unwrap_or(0)
    }

    pub fn add(&mut self, removals: &[Removal]) {
        for removal in removals {
            if !self.removed.contains(removal) {
                self.removed.push(removal.clone());
            }
        }
    }
}

impl Mark {
    pub fn of(enrollment: &Enrollment) -> Self {
        let (device, enrolled) = (enrollment.device, enrollment.enrolled);
        Self { device, enrolled }
    }

    /// The marks of an enrollment and of all that it has replaced, which other machines may still have.
    pub fn line(of: &Enrollment) -> impl Iterator<Item = Self> {
        let (device, dates) = (of.device, of.lineage.replaced.iter().chain([&of.enrolled]));
        dates.map(move |&enrolled| Self { device, enrolled })
    }
}
