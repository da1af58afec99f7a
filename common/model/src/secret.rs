//! A secret path: a sequence of single and double clicks on a pad of nine buttons.

mod pad;
mod path;

pub use self::pad::{Entered, PadRun};
pub use self::path::{Button, LONGEST, Path, SHORTEST, Weakness};
