//! Evidence, added up. It moves only when a slice is judged, so waiting gains nothing.

use mousedyn_model::template::Strictness;

/// A score this far below zero is one whole count against, and none counts for more: an owner at an
/// odd task strays as far as a stranger, but not for as long.
const WHOLE: f64 = 0.15;
/// Below this level of trust, nothing is learned.
const DOUBT: f64 = 0.75;

/// A cumulative sum of the counts against the owner, between none and `patience`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trust {
    against: f64,
    patience: f64,
}

impl Trust {
    pub(super) fn full(strictness: Strictness) -> Self {
        Self {
            against: 0.0,
            patience: match strictness {
                Strictness::Lenient => 40.0,
                Strictness::Balanced => 33.0,
                Strictness::Strict => 6.0,
            },
        }
    }

    /// From 1 down to 0.
    pub fn level(self) -> f64 {
        1.0 - self.against / self.patience
    }

    pub(super) fn is_in_doubt(self) -> bool {
        self.level() < DOUBT
    }

    pub(super) fn weigh(&mut self, score: f64) {
        let counts = (-score / WHOLE).min(1.0);
        self.against = (self.against + counts).clamp(0.0, self.patience);
    }

    pub(super) fn halve(&mut self) {
        self.against = self.patience / 2.0;
    }

    pub(super) fn restore(&mut self) {
        self.against = 0.0;
    }
}
