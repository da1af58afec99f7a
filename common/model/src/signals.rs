//! The signals that an attempt may have: the pointer, keys and gaze.

mod attempt;
mod statistics;

use std::fmt;

pub use self::attempt::{Attempt, Reach};
pub use self::statistics::{Statistics, StatisticsError};

/// What a template judges by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signals {
    pub pointer: bool,
    pub keys: bool,
    pub gaze: bool,
}

impl Signals {
    pub const POINTER: Self = Self {
        pointer: true,
        keys: false,
        gaze: false,
    };

    /// Those that any of the attempts has.
    pub fn of(attempts: &[Attempt]) -> Self {
        let any = |has: fn(&Attempt) -> bool| attempts.iter().any(has);
        Self {
            pointer: any(|one| !one.movements.is_empty() || !one.clicks.is_empty()),
            keys: any(|one| one.typing.as_ref().is_some_and(|typed| typed.is_usable())),
            gaze: any(|one| !one.looks.is_empty()),
        }
    }
}

/// As `--signals` takes them.
impl fmt::Display for Signals {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let all = [
            (self.pointer, "pointer"),
            (self.keys, "keys"),
            (self.gaze, "gaze"),
        ];
        let names: Vec<_> = all.iter().filter(|one| one.0).map(|one| one.1).collect();
        formatter.pad(&names.join(","))
    }
}
