//! How the owner's movements change with the target's distance, direction and click.
//!
//! The distances leave that out, but it is a habit too: a wrist bows a stroke to the left in one
//! direction and to the right in another. A login is too short to estimate such slopes, so it is
//! only asked how well the owner's slopes predict it.

use nalgebra::{DMatrix, SMatrix, SVector};
use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop};

use super::deviation::Deviation;
use super::series::mean;

/// The leading terms of the geometry. The rest is the width, which the task does not vary.
pub const TERMS: usize = 6;
/// On how the owner responds to distance and direction, the population's word counts as this many
/// of their movements.
pub const PRIOR_SLOPES: f64 = 8.0;
/// Slopes with less energy than this are as good as none, and are no unit to measure by.
const WEAKEST: f64 = 0.005;
/// The energy of most people's slopes, with which a shortfall is in their own unit.
const TYPICAL: f64 = 0.02;
/// No prediction earns more than this below zero, so that it cannot carry a far attempt.
const MOST_CREDIT: f64 = 0.5;
/// And none costs more than this, because a taught way of working may have slopes of its own.
const MOST_COST: f64 = 1.0;

type Terms = SVector<f64, TERMS>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
pub struct Response {
    /// For each column, the slopes times the inverse covariance of a movement.
    filter: Vec<[f32; TERMS]>,
    /// The squared length of the predicted change, as a quadratic form of the geometry.
    energy: [[f64; TERMS]; TERMS],
    /// The gain on the owner's own movements, each predicted by the others. On an unfamiliar
    /// set-up everyone shares some slopes, and measuring from here gives no credit for those.
    usual: f64,
    /// The mean energy over the owner's own movements.
    strength: f64,
}

/// What one movement's deviation has in common with each of the slopes.
#[derive(Clone, Zeroize)]
pub struct Agreement([f64; TERMS]);

impl Response {
    /// `slopes` has a row for each column. `None` unless `within` is a covariance.
    pub fn of(slopes: &DMatrix<f64>, within: DMatrix<f64>, own: &[Deviation]) -> Option<Self> {
        let inverse = within.cholesky()?.inverse() / slopes.nrows() as f64;
        let filter = &inverse * slopes;
        let energy = slopes.tr_mul(&filter);
        let normal = own.iter().map(|made| task(made) * task(made).transpose());
        let normal =
            normal.sum::<SMatrix<f64, TERMS, TERMS>>() + SMatrix::identity() * PRIOR_SLOPES;
        let normal = normal.cholesky()?;
        let gain = |made: &Deviation| {
            let values = made.values.iter().map(|value| value.unwrap_or(0.0));
            let left = DMatrix::from_iterator(slopes.nrows(), 1, values);
            let task = task(made);
            let whole = &left + slopes * DMatrix::from_column_slice(TERMS, 1, task.as_slice());
            // The residual that a fit without this movement would have left.
            let left = left / (1.0 - task.dot(&normal.solve(&task)));
            made.weight * (whole.dot(&(&inverse * &whole)) - left.dot(&(&inverse * &left)))
        };
        let strength = |made: &Deviation| made.weight * task(made).dot(&(&energy * task(made)));
        let row = |j| std::array::from_fn(|k| filter[(j, k)] as f32);
        Some(Self {
            filter: (0..filter.nrows()).map(row).collect(),
            energy: std::array::from_fn(|j| std::array::from_fn(|k| energy[(j, k)])),
            strength: mean(own.iter().map(strength), 0.0).max(WEAKEST),
            usual: mean(own.iter().map(gain), 0.0),
        })
    }

    pub fn agreement(&self, deviation: &Deviation) -> Agreement {
        let mut sums = [0.0; TERMS];
        for (row, value) in self.filter.iter().zip(&deviation.values) {
            for (sum, &slope) in sums.iter_mut().zip(row) {
                *sum += value.unwrap_or(0.0) * f64::from(slope);
            }
        }
        Agreement(sums)
    }

    /// How much less of an attempt's scatter the slopes explain than of the owner's own: about
    /// 0 for the owner, and the most for someone without them. Stronger slopes give more, but only as the
    /// root of their strength, by which chance grows too.
    ///
    /// The attempt is taken about its own mean, which the distances have judged already.
    pub fn shortfall<'a>(
        &self,
        attempt: impl Iterator<Item = (&'a Deviation, &'a Agreement)> + Clone,
    ) -> f64 {
        let attempt = attempt.map(|(made, sums)| (made.weight, task(made), Terms::from(sums.0)));
        let count = attempt.clone().count().max(2) as f64;
        let middle = attempt.clone().map(|(_, task, _)| task).sum::<Terms>() / count;
        let level = attempt.clone().map(|(.., sums)| sums).sum::<Terms>() / count;
        let energy = SMatrix::from(self.energy);
        let gains = attempt.map(|(weight, task, sums)| {
            let task = task - middle;
            weight * task.dot(&(2.0 * (sums - level) + energy * task))
        });
        let lacking = self.usual - gains.sum::<f64>() / (count - 1.0);
        (lacking / (self.strength * TYPICAL).sqrt()).clamp(-MOST_CREDIT, MOST_COST)
    }

    pub fn is_sound(&self, size: usize) -> bool {
        self.filter.len() == size
            && self.usual.is_finite()
            && (WEAKEST..1e9).contains(&self.strength)
    }
}

fn task(deviation: &Deviation) -> Terms {
    Terms::from_column_slice(&deviation.task[..TERMS])
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    const COLUMNS: usize = 40;

    /// Movements whose slopes are `share` of the owner's, as deviations from the owner's.
    fn made(slopes: &DMatrix<f64>, share: f64, level: f64) -> Vec<Deviation> {
        let mut rng = StdRng::seed_from_u64(share.to_bits());
        let one = |_| {
            let task = std::array::from_fn(|_| rng.random_range(-1.0..1.0));
            let lacking = slopes * Terms::from_column_slice(&task[..TERMS]) * (share - 1.0);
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
    fn the_shortfall_shows_missing_slopes_and_not_a_shifted_mean() {
        let slopes = DMatrix::from_fn(COLUMNS, TERMS, |j, k| 0.4 * ((j * j + 7 * k) as f64).sin());
        let within = DMatrix::identity(COLUMNS, COLUMNS);
        let response = Response::of(&slopes, within, &made(&slopes, 1.0, 0.0)).unwrap();
        let shortfall = |share, level| {
            let attempt = made(&slopes, share, level);
            let sums: Vec<_> = attempt.iter().map(|one| response.agreement(one)).collect();
            response.shortfall(attempt.iter().zip(&sums))
        };
        assert!(shortfall(1.0, 0.0).abs() < 0.3);
        assert!((shortfall(1.0, 3.0) - shortfall(1.0, 0.0)).abs() < 1e-6);
        assert_eq!(shortfall(0.0, 0.0), MOST_COST);
    }
}
