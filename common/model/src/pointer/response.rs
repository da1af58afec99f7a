//! How the owner's movements change with the target's direction.
//!
//! The distances leave that out, but it is a habit too: a wrist bows a stroke to the left in one
//! direction and to the right in another. A login is too short to estimate such slopes, so it is
//! only asked how much of the owner's it shows. The response to distance is left out, because
//! everyone on one set-up shares most of it.

use nalgebra::{DMatrix, DVector, SMatrix, SVector};
use serde::{Deserialize, Serialize};

use super::centred::PRIOR_SLOPES;
use super::deviation::Deviation;
use super::observation::DIRECTION;

const TERMS: usize = DIRECTION.end - DIRECTION.start;
/// Slopes with less energy than this are as good as none, and are no unit to measure by.
const WEAKEST: f64 = 0.1;
/// No attempt earns more than this below zero, so that its slopes cannot carry a far one.
const MOST_CREDIT: f64 = 0.5;
/// And none costs more than this, because a taught way of working may have slopes of its own.
const MOST_COST: f64 = 1.0;

type Terms = SVector<f64, TERMS>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Response {
    /// For each column, the trusted slopes times the inverse covariance of a movement, in units of
    /// their energy.
    filter: Vec<[f32; TERMS]>,
    /// What the filter finds in the slopes that a deviation has had taken out.
    taken_out: [[f64; TERMS]; TERMS],
}

/// A movement's direction, and what it has in common with the owner's slope on each term of it.
#[derive(Clone)]
pub struct Agreement {
    direction: [f64; TERMS],
    found: [f64; TERMS],
}

impl Response {
    /// `slopes` has a row for each column, and `habit` tells how much people differ in them.
    /// `None` unless `within` is a covariance.
    pub fn of(
        slopes: &DMatrix<f64>,
        habit: &DVector<f64>,
        within: DMatrix<f64>,
        own: &[Deviation],
    ) -> Option<Self> {
        let squares = own
            .iter()
            .map(|made| direction(made) * direction(made).transpose());
        let squares: SMatrix<f64, TERMS, TERMS> = squares.sum();
        // Most slopes are mostly chance.
        let trusted = slopes.map_with_location(|j, k, slope| {
            let chance = within[(j, j)] / (squares[(k, k)] + PRIOR_SLOPES);
            slope * habit[j] / (habit[j] + chance)
        });
        let filter = within.cholesky()?.solve(&trusted);
        let energy = trusted.tr_mul(&filter).dot(&squares) / own.len() as f64;
        let filter = filter / energy.max(WEAKEST);
        let taken_out = slopes.tr_mul(&filter);
        let row = |j| std::array::from_fn(|k| filter[(j, k)] as f32);
        Some(Self {
            filter: (0..filter.nrows()).map(row).collect(),
            taken_out: std::array::from_fn(|j| std::array::from_fn(|k| taken_out[(j, k)])),
        })
    }

    pub fn agreement(&self, deviation: &Deviation) -> Agreement {
        let direction = direction(deviation);
        let mut found: [f64; TERMS] = (SMatrix::from(self.taken_out) * direction).into();
        for (row, value) in self.filter.iter().zip(&deviation.values) {
            for (sum, &slope) in found.iter_mut().zip(row) {
                *sum += value.unwrap_or(0.0) * f64::from(slope);
            }
        }
        Agreement {
            direction: direction.into(),
            found,
        }
    }

    pub fn is_sound(&self, size: usize) -> bool {
        self.filter.len() == size && self.taken_out.iter().flatten().all(|one| one.is_finite())
    }
}

/// The share of the owner's slopes that an attempt lacks: about 0 for the owner, and 1 for someone
/// without them. It is taken about the attempt's own mean, which the distances have judged already.
pub fn shortfall<'a>(attempt: impl Iterator<Item = &'a Agreement> + Clone) -> f64 {
    let pairs = attempt.map(|one| (Terms::from(one.direction), Terms::from(one.found)));
    let count = pairs.clone().count().max(2) as f64;
    let middle = pairs.clone().map(|(direction, _)| direction).sum::<Terms>() / count;
    let shown = pairs.map(|(direction, found)| (direction - middle).dot(&found));
    (1.0 - shown.sum::<f64>() / (count - 1.0)).clamp(-MOST_CREDIT, MOST_COST)
}

fn direction(deviation: &Deviation) -> Terms {
    Terms::from_column_slice(&deviation.task[DIRECTION])
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::pointer::GEOMETRY;

    const COLUMNS: usize = 40;

    /// Movements whose slopes are `share` of the owner's, as deviations from the owner's.
    fn made(slopes: &DMatrix<f64>, share: f64, level: f64) -> Vec<Deviation> {
        let mut rng = StdRng::seed_from_u64(share.to_bits());
        let one = |_| {
            let task: [_; GEOMETRY] = std::array::from_fn(|_| rng.random_range(-1.0..1.0));
            let lacking = slopes * Terms::from_column_slice(&task[DIRECTION]) * (share - 1.0);
            let value = |lacking| Some(level + lacking + rng.random_range(-1.0..1.0));
            Deviation {
                values: lacking.iter().map(value).collect(),
                weight: 1.0,
                task,
            }
        };
        (0..2000).map(one).collect()
    }

    #[test]
    fn the_shortfall_is_the_share_of_the_slopes_that_is_missing_whatever_the_mean() {
        let slopes = DMatrix::from_fn(COLUMNS, TERMS, |j, k| 0.4 * ((j * j + 7 * k) as f64).sin());
        let (habit, within) = (
            DVector::repeat(COLUMNS, 0.1),
            DMatrix::identity(COLUMNS, COLUMNS),
        );
        let response = Response::of(&slopes, &habit, within, &made(&slopes, 1.0, 0.0)).unwrap();
        for (share, level, expected) in [
            (1.0, 0.0, 0.0),
            (1.0, 3.0, 0.0),
            (0.4, 0.0, 0.6),
            (-1.0, 0.0, MOST_COST),
            (5.0, 0.0, -MOST_CREDIT),
        ] {
            let attempt = made(&slopes, share, level);
            let agreements: Vec<_> = attempt.iter().map(|one| response.agreement(one)).collect();
            let found = shortfall(agreements.iter());
            assert!((found - expected).abs() < 0.05, "{found} for {share}");
        }
    }
}
