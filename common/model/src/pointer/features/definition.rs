//! What a feature is made of.

use crate::pointer::trace::Trace;

/// Zeros that steady the mean of a few directions.
pub const DIRECTION_ZEROS: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Feature {
    pub name: &'static str,
    /// What a person with a low value does, and one with a high value.
    pub words: Words,
    /// Whether the feature times the button, not the pointer.
    pub is_click: bool,
    pub(super) has_fold: bool,
    pub(crate) measure: Measure,
}

pub type Words = [&'static str; 2];
/// Gives `None` if the recording lacks what the feature needs.
type Measure = fn(&Trace) -> Option<f64>;

impl Feature {
    pub(super) const fn folded(self) -> Self {
        Self {
            has_fold: true,
            ..self
        }
    }

    pub(super) const fn click(self) -> Self {
        Self {
            is_click: true,
            ..self
        }
    }
}

pub(super) const fn feature(name: &'static str, words: Words, measure: Measure) -> Feature {
    Feature {
        name,
        words,
        is_click: false,
        has_fold: false,
        measure,
    }
}

pub fn log(value: f64, shift: f64) -> Option<f64> {
    Some((value.max(0.0) + shift).ln())
}

/// Like a logarithm, for a quantity with a sign.
pub fn signed_log(value: f64, unit: f64) -> Option<f64> {
    Some((value / unit).asinh())
}
