//! The owner's eyes, and how far an attempt's mean look is from theirs.

use nalgebra::DVector;
use serde::{Deserialize, Serialize};

use super::features::{GEOMETRY, Observation};
use super::population::{Population, Spread};
use crate::average::{mean, robust_mean};
use crate::pointer::{Eigenspace, positive, scaled};
use crate::weights::Term;

/// Usable looks that a score needs.
pub const FEWEST_LOOKS: usize = 6;
/// Usable looks that training needs.
pub const FEWEST_ENROLLED_LOOKS: usize = 24;

/// The length of attempt that the eigenspace is made for.
const TYPICAL: f64 = 16.0;
/// Trackers glitch, so no look counts as farther from the owner's centre than this many units.
pub const REACH: f64 = 1.5;
/// The owner's scatter starts as the usual one, with the weight of this many looks.
const PRIOR: f64 = 20.0;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Eyes {
    /// `None` for a feature that the enrollment lacks.
    origins: Vec<Option<Origin>>,
    eigenspace: Eigenspace,
}

/// One look's distance from the owner's centre, in each feature.
#[derive(Clone)]
pub struct Deviation(Vec<Option<f64>>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Origin {
    slopes: [f64; GEOMETRY],
    centre: f64,
    unit: f64,
    /// The owner's scatter in that unit, over the usual.
    looseness: f64,
}

impl Eyes {
    /// `None` if there are too few looks.
    pub fn train(population: &Population, looks: &[Observation]) -> Option<Self> {
        (looks.len() >= FEWEST_ENROLLED_LOOKS && population.is_sound()).then_some(())?;
        let origin = |(feature, spread)| Origin::of(feature, spread, looks);
        let origins: Vec<_> = population.0.iter().enumerate().map(origin).collect();
        let looseness = DVector::from_fn(origins.len(), |j, _| {
            origins[j].as_ref().map_or(1.0, |origin| origin.looseness)
        });
        let noise = scaled(population.matrix(|s| &s.within), &looseness) / TYPICAL
            + population.matrix(|s| &s.drift);
        let is_known = DVector::from_fn(origins.len(), |j, _| f64::from(origins[j].is_some()));
        let strangers = scaled(population.matrix(|s| &s.strangers), &is_known);
        Some(Self {
            eigenspace: Eigenspace::of(positive(noise, 1e-3), &strangers)?,
            origins,
        })
    }

    pub fn deviation(&self, look: &Observation) -> Deviation {
        let off = |(feature, origin): (usize, &Option<Origin>)| {
            let origin = origin.as_ref()?;
            let off = (look.residual(feature, &origin.slopes)? - origin.centre) / origin.unit;
            Some(off.clamp(-REACH, REACH))
        };
        Deviation(self.origins.iter().enumerate().map(off).collect())
    }

    /// `None` if there are too few looks.
    pub fn terms(&self, looks: &[Deviation]) -> Option<Vec<Term>> {
        (looks.len() >= FEWEST_LOOKS).then_some(())?;
        // A feature that few looks have is less sure, and so stays nearer to zero.
        let centre = |feature: usize| mean(looks.iter().map(|look| look.0[feature].unwrap_or(0.0)));
        let centres: Vec<_> = (0..self.origins.len()).map(centre).collect();
        let point = self.eigenspace.project(&centres);
        let squared: f64 = point.iter().map(|coordinate| coordinate.powi(2)).sum();
        let distance = (squared.max(1.0) / self.eigenspace.information).ln();
        Some(vec![
            Term::context("bias", 1.0),
            Term::context("shortness", 1.0 / looks.len() as f64),
            Term::distance("distance", distance),
        ])
    }
}

impl Origin {
    /// Half of the owner's looseness goes into the unit, so that a noisier tracker gets room.
    fn of(feature: usize, spread: &Spread, looks: &[Observation]) -> Option<Self> {
        let residual = |look: &Observation| look.residual(feature, &spread.slopes);
        let values = looks.iter().filter_map(residual);
        let count = values.clone().count();
        (count >= FEWEST_LOOKS).then_some(())?;
        let centre = robust_mean(values.clone(), REACH * spread.unit)?;
        let square = |value: f64| ((value - centre) / spread.unit).abs().min(REACH).powi(2);
        let ratio = values.map(square).sum::<f64>() / spread.within[feature];
        let looseness = ((ratio + PRIOR) / (count as f64 + PRIOR)).powf(0.25);
        Some(Self {
            slopes: spread.slopes,
            centre,
            unit: spread.unit * looseness,
            looseness,
        })
    }
}
