//! What is trained from a journal, and what a login is compared with.

mod error;
mod explain;
pub mod file;
mod scorers;
mod strictness;

use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

pub use self::error::TrainError;
pub use self::explain::Explanation;
use self::explain::Speeds;
pub use self::file::{MOST_BYTES, TemplateError};
pub use self::scorers::{Calibrated, Scorers};
pub use self::strictness::Strictness;
use crate::journal::{Journal, LOOSEST, Lessons};
use crate::movement::Movement;
use crate::pointer::{Population, Scorer};
use crate::replay::Known;
use crate::signals::{Signals, Statistics};

/// The order of the fields is that of the stored bytes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Template {
    #[serde(deserialize_with = "sound")]
    pub(crate) pointer: Box<Scorer>,
    pub(crate) known: Known,
    pub(crate) others: Scorers,
    speeds: Speeds,
    /// Whether it goes out of date with the shipped statistics.
    follows_shipped: bool,
}

/// A stored byte that can only be zero.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Zero {
    Zero,
}

impl Template {
    /// The same journal always gives the same template.
    pub fn train(journal: &Journal) -> Result<Self, TrainError> {
        Self::train_with(journal, None, None)
    }

    /// Takes other statistics, as cross-validation must. `None` stands for the shipped ones.
    pub fn train_with(
        journal: &Journal,
        population: Option<&Population>,
        statistics: Option<&Statistics>,
    ) -> Result<Self, TrainError> {
        let follows_shipped = population.is_none() && statistics.is_none();
        let others = Scorers::train(journal, statistics)?;
        let population = population.unwrap_or_else(|| Population::shipped());
        let lessons = Lessons::of(journal.rounds(), journal.sittings(), population);
        let owner = lessons.owner.ok_or(TrainError::TooFew(lessons.movements))?;
        let pointer =
            (owner.looseness <= LOOSEST).then(|| Scorer::train(population, owner, &lessons.later));
        Ok(Self {
            pointer: pointer.flatten().ok_or(TrainError::TooLoose)?.into(),
            known: Known::of(journal.movements()),
            others,
            speeds: Speeds::usual(journal.rounds().iter().flatten()),
            follows_shipped,
        })
    }

    /// What an attempt must have.
    pub fn signals(&self) -> Signals {
        Signals {
            pointer: true,
            keys: self.others.keys.is_some(),
            gaze: self.others.gaze.is_some(),
        }
    }

    /// How an attempt differs from the owner's usual movements. For administrators only.
    pub fn explain(&self, attempt: &[Movement]) -> Explanation {
        Explanation::of(&self.speeds, &self.pointer, attempt)
    }

    /// The first byte is zero. The lab's methods have other numbers there, so none guards a login.
    pub fn to_toml(&self) -> String {
        file::write(&(Zero::Zero, self), self.follows_shipped)
    }

    pub fn from_toml(text: &str) -> Result<Self, TemplateError> {
        file::read(text).map(|(Zero::Zero, template)| template)
    }
}

/// Leaves the numbers out, so that no log or panic can show them.
impl fmt::Debug for Template {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Template({:?})", self.signals())
    }
}

fn sound<'de, D: Deserializer<'de>>(from: D) -> Result<Box<Scorer>, D::Error> {
    let scorer = Some(Box::<Scorer>::deserialize(from)?).filter(|scorer| scorer.is_sound());
    scorer.ok_or_else(|| D::Error::custom("the parts of the scorer do not fit together"))
}
