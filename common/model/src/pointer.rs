//! The default scorer: movements, their features, distances, an eigenspace and a one-class SVM.
//!
//! docs/method.md explains it as a whole.

mod centred;
mod deviation;
mod eigenspace;
mod features;
mod observation;
mod owner;
mod population;
mod response;
mod scatter;
mod scorer;
mod series;
mod trace;

pub use self::centred::Centred;
pub(crate) use self::eigenspace::Eigenspace;
pub use self::features::{COLUMNS, Column, FEATURES, Feature};
pub use self::observation::{GEOMETRY, Observation};
pub use self::owner::MOST_LOGINS;
pub(crate) use self::owner::Owner;
pub use self::population::{Curve, LEVELS, Population, PopulationError, positive};
pub(crate) use self::scatter::scaled;
pub(crate) use self::scorer::{Evidence, Scorer};
use crate::movement::Movement;

/// Whether the scorer can use the movement: finite, in order, long enough and ended by a press.
pub fn is_usable(movement: &Movement) -> bool {
    Observation::of(movement).is_some()
}
