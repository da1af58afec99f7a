//! How good a template an enrollment makes.

use super::lessons::Lessons;
use crate::movement::Movement;
use crate::pointer::Population;

/// Nine people in ten are tighter than this.
const GOOD: f64 = 1.1;
const FAIR: f64 = 1.25;
/// A looser enrollment makes no template. Movements cut from ordinary work stay below it.
pub const LOOSEST: f64 = 1.5;
/// Careful people stay below this, even on a set-up that the population statistics never saw.
const EVEN: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quality {
    /// Opening rounds that are left out, because the person was still learning the task.
    pub skipped_rounds: usize,
    /// The person's scatter against the usual one: about 1, and lower is better.
    /// Infinite while there are too few movements.
    pub looseness: f64,
    /// The looseness against what trimming leaves of it: 1 for an even pace, on any set-up.
    pub unevenness: f64,
}

impl Quality {
    pub(super) fn of(rounds: &[Vec<Movement>]) -> Self {
        let lessons = Lessons::of(rounds, &[], Population::shipped());
        let owner = lessons.owner.as_ref();
        Self {
            skipped_rounds: lessons.skipped_rounds,
            looseness: owner.map_or(f64::INFINITY, |owner| owner.looseness),
            unevenness: owner.map_or(1.0, |owner| owner.looseness / owner.trimmed_looseness),
        }
    }

    /// If not, ask for another round.
    pub fn is_enough(&self) -> bool {
        self.looseness < FAIR && self.unevenness < EVEN
    }

    pub fn grade(&self) -> &'static str {
        match self.looseness {
            _ if !self.is_enough() => "loose",
            ..GOOD => "good",
            _ => "fair",
        }
    }
}
