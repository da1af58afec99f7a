//! Whether one hand made all of an attempt. The mean of many strangers can be anyone's, but their
//! movements differ from each other along the axes on which people differ.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::deviation::Deviation;
use super::eigenspace::Eigenspace;
use super::series::mean;

const AXES: usize = 32;
/// Most of an owner's long attempts scatter less than this beyond the enrollment, as a logarithm.
const USUAL_EXCESS: f64 = 0.2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evenness {
    axes: Eigenspace,
    /// The scatter of the owner's widest way of working.
    own: f64,
}

impl Evenness {
    /// Takes the population's covariances, since the owner's own would pick the axes on which the
    /// enrollment happened to be tight. `None` unless they are covariances.
    ///
    /// `sittings` are the enrollment and those that were taught.
    pub fn of<'a>(
        within: DMatrix<f64>,
        between: &DMatrix<f64>,
        sittings: impl Iterator<Item = &'a [Deviation]>,
    ) -> Option<Self> {
        let mut evenness = Self {
            axes: Eigenspace::of(within, between)?.leading(AXES),
            own: 0.0,
        };
        let own = |sitting: &[Deviation]| {
            let points: Vec<_> = sitting.iter().map(|made| evenness.point(made)).collect();
            scatter(points.iter())
        };
        evenness.own = sittings.map(own).reduce(f64::max)?;
        Some(evenness)
    }

    pub fn point(&self, deviation: &Deviation) -> Vec<f64> {
        self.axes.project(&deviation.values)
    }

    /// Zero for an attempt that is as even as the owner's are.
    pub fn excess<'a>(&self, points: impl Iterator<Item = &'a Vec<f64>> + Clone) -> f64 {
        // Unlike `max`, `clamp` keeps a NaN, which then matches nothing.
        (scatter(points) - self.own - USUAL_EXCESS).clamp(0.0, f64::INFINITY)
    }

    pub fn is_sound(&self, size: usize) -> bool {
        self.axes.has_size(size, size.min(AXES)) && self.own.is_finite()
    }
}

/// The mean logarithm of the squared distances from the points' middle. An owner has a few odd
/// movements, which a plain mean would make much of, and a patchwork has nothing else.
fn scatter<'a>(points: impl Iterator<Item = &'a Vec<f64>> + Clone) -> f64 {
    let axes = points.clone().next().map_or(0, Vec::len);
    let along = |axis: usize| mean(points.clone().map(|point| point[axis]), 0.0);
    let middle: Vec<_> = (0..axes).map(along).collect();
    let squared = |point: &Vec<f64>| -> f64 {
        let pairs = point.iter().zip(&middle);
        pairs.map(|(one, middle)| (one - middle).powi(2)).sum()
    };
    let count = points.clone().count().max(2) as f64;
    mean(points.map(|point| squared(point).ln()), 0.0) + (count / (count - 1.0)).ln()
}
