//! Gaze: how the eyes jump to a target and settle on it, and how far they lead the hand.

mod eyes;
mod features;
mod fixation;
mod look;
mod population;
mod saccade;

pub use self::eyes::{Deviation, Eyes, FEWEST_ENROLLED_LOOKS, FEWEST_LOOKS, REACH};
pub use self::features::{FEATURES, Feature, GEOMETRY, Observation};
pub use self::look::{Look, Sight};
pub use self::population::{Population, Spread};
