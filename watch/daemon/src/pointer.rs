//! How a person points in ordinary work: reports → strokes → features → slices → distance.

mod cohort;
mod features;
mod owner;
mod ranks;
mod slice;
mod spread;
mod stroke;

pub use self::cohort::Cohort;
pub use self::owner::Owner;
pub use self::slice::{Slice, slices};
pub use self::stroke::{Click, Cutter, Ending, Stroke};
