//! The default scorer: movements, their features, distances, an eigenspace and a one-class SVM.
//!
//! docs/research/method.md explains it as a whole.

mod centred;
mod deviation;
mod eigenspace;
mod evenness;
mod features;
mod observation;
mod origin;
mod owner;
mod population;
mod response;
mod scale;
mod scatter;
mod scorer;
mod series;
mod trace;
mod ways;

pub use self::centred::Centred;
pub(crate) use self::eigenspace::Eigenspace;
pub(crate) use self::features::log;
pub use self::features::{COLUMNS, Column, FEATURES, Feature};
pub use self::observation::{DIRECTION, GEOMETRY, Observation};
pub use self::owner::Owner;
pub use self::population::{Curve, LEVELS, Population, PopulationError, positive};
pub use self::scale::{Scale, Terms, earliness};
pub(crate) use self::scatter::scaled;
pub use self::scorer::{Evidence, Later, Scorer};
pub(crate) use self::series::Vector;
pub(crate) use self::trace::vector;
pub(crate) use self::ways::FULL_SITTING;
use crate::movement::Movement;

/// Whether the scorer can use the movement: finite, in order, long enough and ended by a press.
pub fn is_usable(movement: &Movement) -> bool {
    Observation::of(movement).is_some()
}
