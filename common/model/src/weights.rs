//! Calibration: a weighted sum of terms gives the logarithm of the odds for the owner.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// One number about an attempt, always taken against the owner's own enrollment.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub name: String,
    pub value: f64,
    /// Its weight is never above zero, so no exaggeration can raise a score.
    pub is_distance: bool,
}

/// A weight for each term, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Weights(pub BTreeMap<String, f64>);

impl Term {
    pub fn distance(name: &str, value: f64) -> Self {
        Self {
            is_distance: true,
            ..Self::context(name, value)
        }
    }

    /// Something that the person being judged has little or no say in.
    pub fn context(name: &str, value: f64) -> Self {
        Self {
            name: name.to_owned(),
            value,
            is_distance: false,
        }
    }

    /// A share of the term, which has a weight of its own.
    pub(crate) fn part(&self, name: &str, share: f64) -> Self {
        Self {
            name: format!("{name}_{}", self.name),
            value: self.value * share,
            is_distance: self.is_distance,
        }
    }
}

impl Weights {
    /// `None` if a term has no weight, or the sum is not finite.
    pub fn weigh(&self, terms: &[Term]) -> Option<f64> {
        let part = |term: &Term| Some(self.0.get(&term.name)? * term.value);
        let sum: Option<f64> = terms.iter().map(part).sum();
        sum.filter(|sum| sum.is_finite())
    }
}
