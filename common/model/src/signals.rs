//! The signals that an attempt may have: the pointer, keys and gaze.

mod attempt;
mod statistics;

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
