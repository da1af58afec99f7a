//! The scale on which all owners' scores compare, and the rule for when an attempt may stop.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::task::{FEWEST, MOST};

/// What `mousedyn fit` sets. Each number is in points of the score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scale {
    /// Added to every score, so that few strangers reach zero.
    pub level: f64,
    /// Added for the full [`earliness`], since the mean of a short attempt is less sure.
    pub shortness: f64,
    /// Taken off for each unit of [`Terms::shortfall`].
    pub shortfall: f64,
    /// Taken off for each unit of [`Terms::unevenness`].
    pub unevenness: f64,
    /// How far above the threshold the fewest movements must score to match at once. Each chance
    /// to stop is also a chance for a stranger.
    pub early_match: f64,
    /// How far below the threshold the fewest movements must score to end the attempt.
    pub hopeless: f64,
}

/// What an attempt's score is made of.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// Ten times the logarithm of a stranger's expected distance over the SVM's distance.
    pub closeness: f64,
    pub earliness: f64,
    /// The share of the owner's response to the targets' directions that the attempt lacks.
    pub shortfall: f64,
    /// The logarithm of the scatter beyond what the owner has.
    pub unevenness: f64,
}

impl Scale {
    pub fn score(&self, terms: &Terms) -> f64 {
        terms.closeness + self.level + self.shortness * terms.earliness
            - self.shortfall * terms.shortfall
            - self.unevenness * terms.unevenness
    }

    /// The scores, counted from the threshold, at which an attempt goes on. The lower end closes
    /// in more slowly, because an owner who starts badly often catches up.
    pub fn undecided(&self, earliness: f64) -> Range<f64> {
        -self.hopeless * earliness.sqrt()..self.early_match * earliness
    }

    /// A weight below zero would reward what it should count against.
    pub fn is_sound(&self) -> bool {
        let weights = [
            self.shortness,
            self.shortfall,
            self.unevenness,
            self.early_match,
            self.hopeless,
        ];
        let is_weight = |weight: &f64| (0.0..f64::INFINITY).contains(weight);
        self.level.is_finite() && weights.iter().all(is_weight)
    }
}

/// One at [`FEWEST`] usable movements and zero from [`MOST`] on. Each doubling takes off as much.
pub fn earliness(movements: usize) -> f64 {
    let left = |movements: usize| (MOST as f64 / movements as f64).ln();
    left(movements.clamp(FEWEST, MOST)) / left(FEWEST)
}
