//! A movement as numbers.

use std::ops::Range;

use super::features::FEATURES;
use super::trace::Trace;
use crate::movement::{Click, Movement};

/// How many terms describe what the task asked for.
pub const GEOMETRY: usize = 8;
/// Those of them that tell the direction.
pub const DIRECTION: Range<usize> = 1..5;

#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// In the order of [`FEATURES`]; `None` where the recording lacks what it takes.
    pub features: Vec<Option<f64>>,
    /// Distance, direction, click and width, whose effects are taken out of the features.
    pub geometry: [f64; GEOMETRY],
}

impl Observation {
    /// `None` for a movement that the scorer cannot use.
    pub fn of(movement: &Movement) -> Option<Self> {
        let trace = Trace::of(movement)?;
        let (x, y) = (trace.heading.re, trace.heading.im);
        let double = f64::from(movement.click == Click::Double) - 0.5;
        let size = movement.width.map_or(0.0, |width| (width / 40.0).ln());
        let observation = Self {
            features: FEATURES
                .iter()
                .map(|feature| (feature.measure)(&trace))
                .collect(),
            geometry: [
                trace.length.ln() - 6.0,
                x,
                y,
                x * x - y * y,
                2.0 * x * y,
                double,
                size,
                size * size,
            ],
        };
        let numbers = observation
            .features
            .iter()
            .flatten()
            .chain(&observation.geometry);
        numbers.copied().all(f64::is_finite).then_some(observation)
    }
}
