//! What a feature is made of.

use crate::pointer::trace::Trace;

#[derive(Clone, Copy)]
pub struct Feature {
    pub name: &'static str,
    /// What a person with less of it does, and one with more.
    pub words: Words,
    /// Whether it times the button, not the pointer.
    pub is_click: bool,
    pub(super) has_fold: bool,
    pub(crate) measure: Measure,
}

pub type Words = [&'static str; 2];
/// `None` if the recording lacks what it takes.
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
