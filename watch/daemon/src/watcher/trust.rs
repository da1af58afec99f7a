//! Evidence, added up. It moves only when a slice is judged, so waiting gains nothing.

use mousedyn_model::template::Strictness;

/// A score this far from zero is one whole count, and none counts for more: an owner at an odd task
/// strays as far as a stranger, but not for as long.
const WHOLE: f64 = 0.3;
/// Below this level of trust, nothing is learned.
const DOUBT: f64 = 0.75;

/// A cumulative sum of the counts against the owner.
///
/// The sum goes below zero as credit, which lasts until the next pause: a seat seldom changes hands
/// without one, so odd input in the midst of the owner's work is most likely still the owner's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trust {
    against: f64,
    /// The counts at which trust runs out.
    patience: f64,
    most_credit: f64,
}

impl Trust {
    pub(super) fn full(strictness: Strictness, patience: f64) -> Self {
        Self {
            against: 0.0,
            patience,
            most_credit: match strictness {
                Strictness::Lenient => 30.0,
                Strictness::Balanced => 20.0,
                Strictness::Strict => 10.0,
            },
        }
    }

    /// From 1 down to 0.
    pub fn level(self) -> f64 {
        1.0 - self.doubt() / self.patience
    }

    pub fn patience(self) -> f64 {
        self.patience
    }

    /// The counts against the owner that no credit covers.
    pub(super) fn doubt(self) -> f64 {
        self.against.clamp(0.0, self.patience)
    }

    pub(super) fn is_in_doubt(self) -> bool {
        self.level() < DOUBT
    }

    /// `fill` is the share of a whole window that the score stands on. Its noise falls with the root.
    pub(super) fn weigh(&mut self, score: f64, fill: f64) {
        let counts = (-score / WHOLE).clamp(-1.0, 1.0) * fill.sqrt();
        self.against = (self.against + counts).clamp(-self.most_credit, self.patience);
    }

    pub(super) fn set_patience(&mut self, patience: f64) {
        self.patience = patience;
    }

    pub(super) fn has_credit(self) -> bool {
        self.against < 0.0
    }

    pub(super) fn end_credit(&mut self) {
        self.against = self.doubt();
    }

    pub(super) fn halve(&mut self) {
        self.against = self.patience / 2.0;
    }

    /// The owner has just authenticated, which earns all the credit that there is.
    pub(super) fn restore(&mut self) {
        self.against = -self.most_credit;
    }
}
