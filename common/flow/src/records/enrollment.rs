//! A person's enrollment on one device, and the cache that is trained from it.

use mousedyn_model::device::{Kind, Speed};
use mousedyn_model::journal::{Journal, Sitting, Voucher};
use mousedyn_model::template::{Template, TrainError};
use serde::{Deserialize, Serialize};

use super::additions::Additions;
use super::learning::Learning;
use super::lineage::Lineage;
use super::sealed::{Sealed, embedded};
use super::slot::Slot;

/// Pointers whose speeds a summary has. One that was used longer ago is measured again.
const MOST_USED: usize = 6;

/// All that is needed to make a template, in this release or a later one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enrollment {
    pub device: Kind,
    /// With the kind it makes the [`Slot`], which the file's name gives.
    #[serde(skip)]
    pub index: u8,
    /// The pointer's own name. Format 1 has none, until the first login that is learned.
    pub name: Option<String>,
    pub speed: Speed,
    /// Seconds since 1970.
    pub enrolled: u64,
    #[serde(default, skip_serializing_if = "Lineage::is_empty")]
    pub lineage: Lineage,
    /// While this is there, the template is not fit to enforce.
    pub learning: Option<Learning>,
    #[serde(rename = "movements", with = "Stored")]
    pub journal: Sealable<Journal>,
}

/// What a login needs. It can always be made again from the enrollment.
#[derive(Clone, Debug, PartialEq)]
pub struct Cache {
    pub summary: Summary,
    pub template: Sealable<Template>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub device: Kind,
    pub index: u8,
    pub name: Option<String>,
    pub speed: Speed,
    pub enrolled: u64,
    pub grade: String,
    /// Unknown under a secret path's seal.
    pub learned: Option<usize>,
    /// The lessons in the journal for which only the password vouches.
    #[serde(default)]
    pub password_lessons: usize,
    pub learning: Option<Learning>,
    pub additions: Additions,
    /// The pointers of the sittings, the latest first. None under a secret path's seal.
    pub used: Vec<Used>,
}

/// A pointer, and the speed of its latest sitting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Used {
    pub name: String,
    pub speed: Speed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sealable<T> {
    Open(Box<T>),
    /// Only the secret path opens the journal, and the template is trained then.
    Sealed(Sealed),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, remote = "Sealable<Journal>")]
enum Stored {
    Open(#[serde(with = "embedded")] Box<Journal>),
    Sealed(Sealed),
}

impl<T> Sealable<T> {
    pub fn open(&self) -> Option<&T> {
        match self {
            Self::Open(content) => Some(content),
            Self::Sealed(_) => None,
        }
    }
}

impl Enrollment {
    pub fn slot(&self) -> Slot {
        let (kind, index) = (self.device, self.index);
        Slot { kind, index }
    }

    pub fn train(&self) -> Result<Cache, TrainError> {
        let (template, grade, learned, additions) = match &self.journal {
            Sealable::Open(journal) => {
                let template = Template::train(journal)?;
                let additions = Additions {
                    secret: false,
                    typing: template.signals().keys,
                    gaze: template.signals().gaze,
                };
                let (grade, learned) = (journal.quality().grade(), Some(journal.learned()));
                (Sealable::Open(template.into()), grade, learned, additions)
            }
            Sealable::Sealed(sealed) => {
                let template = Sealable::Sealed(sealed.clone());
                (template, "sealed", None, sealed.additions())
            }
        };
        let summary = Summary {
            device: self.device,
            index: self.index,
            name: self.name.clone(),
            speed: self.speed,
            enrolled: self.enrolled,
            grade: grade.to_owned(),
            learned,
            password_lessons: self.password_lessons(),
            learning: self.learning.clone(),
            additions,
            used: self.used(),
        };
        Ok(Cache { summary, template })
    }

    /// A sealed enrollment shows no sittings.
    pub(crate) fn sittings(&self) -> &[Sitting] {
        self.journal.open().map_or(&[], Journal::sittings)
    }

    pub(crate) fn password_lessons(&self) -> usize {
        let is_passwords = |sitting: &&Sitting| sitting.voucher == Voucher::Password;
        self.sittings().iter().filter(is_passwords).count()
    }

    fn used(&self) -> Vec<Used> {
        let mut all = Vec::<Used>::new();
        for sitting in self.sittings().iter().rev() {
            let is_new = |name: &String| all.iter().all(|used| used.name != *name);
            if let Some(name) = sitting.device.clone().filter(is_new) {
                let speed = sitting.speed.unwrap_or(self.speed);
                all.push(Used { name, speed });
            }
        }
        all.truncate(MOST_USED);
        all
    }
}

impl Summary {
    pub fn slot(&self) -> Slot {
        let (kind, index) = (self.device, self.index);
        Slot { kind, index }
    }

    /// The speed of this pointer's latest sitting.
    pub(crate) fn last_speed(&self, name: &str) -> Option<Speed> {
        Some(self.used.iter().find(|used| used.name == name)?.speed)
    }
}

/// All that any of them has.
pub fn additions(caches: &[Cache]) -> Additions {
    let each = caches.iter().map(|cache| cache.summary.additions);
    each.fold(Additions::default(), Additions::and)
}
