//! How far a person's own work strays from their mean: by chance, and from task to task.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::ranks::{COLUMNS, RankSums};

/// Slices in a stretch of work: a few minutes.
pub const STRETCH: usize = 10;
/// How much of its own variance is added to each column, since the correlations are noisy.
const SHRINKAGE: f64 = 0.03;
/// Every direction drifts at least this much, against a variance of 1 between slices.
const LEAST_DRIFT: f64 = 0.02;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mean(Vec<f64>);

/// The covariance of single slices, and that of the means of stretches.
pub struct Scatter {
    slices: DMatrix<f64>,
    stretches: DMatrix<f64>,
}

/// Directions in which both covariances are diagonal, and that of slices is 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spread(Vec<Direction>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Direction {
    weights: Vec<f64>,
    /// The variance that no amount of input averages away.
    drift: f64,
}

/// How some slices differ from a mean.
pub struct Deviation {
    pub by: DVector<f64>,
    slices: f64,
}

/// A deviation along each direction, and its variance there for the owner.
pub struct Position {
    pub at: Vec<f64>,
    variances: Vec<f64>,
}

impl Mean {
    pub fn of(slices: &[RankSums]) -> Self {
        let mean = |column| {
            let (count, sum) = total(slices, column);
            sum / count.max(f64::MIN_POSITIVE)
        };
        Self((0..COLUMNS).map(mean).collect())
    }

    pub fn deviation(&self, slices: &[RankSums]) -> Deviation {
        let weight: f64 = slices.iter().map(|slice| slice.weight).sum();
        let by = DVector::from_fn(COLUMNS, |column, _| {
            let (count, sum) = total(slices, column);
            (sum - count * self.0.get(column).unwrap_or(&f64::NAN)) / weight
        });
        Deviation { by, slices: weight }
    }
}

impl Scatter {
    /// Takes at least a stretch of slices.
    pub fn of(slices: &[RankSums], mean: &Mean) -> Self {
        let covariance = |length| {
            let (mut sum, mut weight) = (DMatrix::zeros(COLUMNS, COLUMNS), 0.0);
            for window in slices.windows(length).step_by(length.div_ceil(4)) {
                let Deviation { by, slices } = mean.deviation(window);
                sum.ger(slices * slices / length as f64, &by, &by, 1.0);
                weight += slices;
            }
            sum / weight
        };
        Self {
            slices: covariance(1),
            stretches: covariance(STRETCH),
        }
    }

    pub fn pooled(people: &[Self]) -> Self {
        let mean = |part: fn(&Self) -> &DMatrix<f64>| {
            people.iter().map(part).sum::<DMatrix<f64>>() / people.len() as f64
        };
        Self {
            slices: mean(|person| &person.slices),
            stretches: mean(|person| &person.stretches),
        }
    }

    /// Each column's standard deviation between stretches.
    pub fn units(&self) -> Vec<f64> {
        let variances = self.stretches.diagonal();
        variances.iter().map(|v| (v + 1e-4).sqrt()).collect()
    }

    /// `None` if a number is not finite.
    pub fn spread(&self) -> Option<Spread> {
        let mut slices = self.slices.clone();
        slices.set_diagonal(&slices.diagonal().map(|v| v * (1.0 + SHRINKAGE) + 1e-3));
        let whitening = slices.cholesky()?.unpack().try_inverse()?;
        let stretches = &whitening * &self.stretches * whitening.transpose();
        let eigen = stretches.try_symmetric_eigen(1e-12, 10_000)?;
        let basis = whitening.transpose() * eigen.eigenvectors;
        let directions = basis.column_iter().zip(&eigen.eigenvalues);
        let directions = directions.map(|(weights, variance)| Direction {
            weights: weights.iter().copied().collect(),
            drift: (variance - 1.0 / STRETCH as f64).max(0.0) + LEAST_DRIFT,
        });
        Some(Spread(directions.collect()))
    }
}

impl Spread {
    pub fn place(&self, deviation: &Deviation) -> Position {
        let along = |direction: &Direction| {
            let terms = direction.weights.iter().zip(&deviation.by);
            terms.map(|(weight, by)| weight * by).sum()
        };
        let variance = |direction: &Direction| 1.0 / deviation.slices + direction.drift;
        Position {
            at: self.0.iter().map(along).collect(),
            variances: self.0.iter().map(variance).collect(),
        }
    }
}

impl Position {
    /// The logarithm of a distance from the origin. Its tails are heavy: an odd task shifts a few
    /// directions far, and another hand shifts many a little.
    pub fn distance(&self) -> f64 {
        let terms = self.at.iter().zip(&self.variances);
        let surprises = terms.map(|(at, variance)| (at * at / variance / 4.0).ln_1p());
        (surprises.sum::<f64>() / self.at.len() as f64 + 1e-9).ln()
    }

    /// Moves the origin to the middle of the `count` nearest of these places.
    pub fn seen_from(mut self, known: &[Vec<f64>], count: usize) -> Self {
        let apart = |other: &Vec<f64>| {
            let terms = self.at.iter().zip(other).zip(&self.variances);
            terms
                .map(|((a, b), variance)| (a - b) * (a - b) / variance)
                .sum::<f64>()
        };
        let mut nearest: Vec<_> = known.iter().map(|other| (apart(other), other)).collect();
        if nearest.len() > count {
            nearest.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
        }
        for (_, other) in nearest.into_iter().take(count) {
            for (at, other) in self.at.iter_mut().zip(other) {
                *at -= other / count as f64;
            }
        }
        self
    }
}

fn total(slices: &[RankSums], column: usize) -> (f64, f64) {
    let totals = slices.iter().map(|slice| slice.totals[column]);
    totals.fold((0.0, 0.0), |all, one| (all.0 + one.0, all.1 + one.1))
}
