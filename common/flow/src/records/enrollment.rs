//! A person's enrollment on one device, and the cache that is trained from it.

use mousedyn_model::device::{Kind, Speed};
use mousedyn_model::journal::Journal;
use mousedyn_model::template::{Template, TrainError};
use serde::{Deserialize, Serialize};

use super::additions::Additions;
use super::sealed::{Sealed, embedded};

/// All that is needed to make a template, in this release or a later one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enrollment {
    pub device: Kind,
    pub speed: Speed,
    /// Seconds since 1970.
    pub enrolled: u64,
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
    pub speed: Speed,
    pub enrolled: u64,
    pub grade: String,
    /// Unknown under a secret path's seal.
    pub learned: Option<usize>,
    pub additions: Additions,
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

impl Enrollment {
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
            speed: self.speed,
            enrolled: self.enrolled,
            grade: grade.to_owned(),
            learned,
            additions,
        };
        Ok(Cache { summary, template })
    }
}

/// All that any of them has.
pub fn additions(caches: &[Cache]) -> Additions {
    caches.iter().map(|cache| cache.summary.additions).collect()
}
