//! The owner's usual movement and scatter, which set the origin and the unit of every distance.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop};

use super::centred::{CLIP, Centred};
use super::deviation::Deviation;
use super::features::COLUMNS;
use super::observation::{GEOMETRY, Observation};
use super::population::{Curve, Population};
use super::response::{PRIOR_SLOPES, Response, TERMS};
use super::scatter::{Scatter, scaled};

/// Logins that a journal keeps; a new one takes the place of the oldest.
pub const MOST_LOGINS: usize = 24;

/// Movements that must have a column for it to be used.
const FEWEST: f64 = 6.0;
/// The oldest movement weighs `exp(-AGEING)` as much as the newest.
const AGEING: f64 = 0.7;
/// How far drift and people's differences are taken to grow with the owner's scatter, as a power.
const SCALING: f64 = 0.2;
/// The enrollment's own drift is measured between blocks of at most this many movements.
const BLOCK: usize = 36;
/// The drift to allow for, as multiples of the population's and of the owner's own.
const DRIFT: (f64, f64) = (2.5, 0.3);
/// The enrollment counts as this many logins, until they crowd it out of the [`MOST_LOGINS`].
const ANCHOR: usize = 12;

/// What is learned of the owner. Matrices have a row and a column for each column in use.
pub struct Owner {
    pub origin: Origin,
    pub response: Response,
    /// The enrollment's movements, about their own mean.
    pub deviations: Vec<Deviation>,
    /// The covariance of one movement.
    pub within: DMatrix<f64>,
    /// Of the difference between two of the owner's sittings, however long they are.
    pub drift: DMatrix<f64>,
    /// Of the difference between the owner and a stranger.
    pub strangers: DMatrix<f64>,
    /// The owner's scatter against the usual one, by which the enrollment is graded.
    pub looseness: f64,
    /// The same for `within`, which is trimmed.
    pub trimmed_looseness: f64,
}

/// What the owner is expected to do, given a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
pub struct Origin {
    #[zeroize(skip)]
    curves: Vec<Curve>,
    geometry: [f64; GEOMETRY],
    columns: Vec<Usual>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Zeroize)]
struct Usual {
    /// Its place in [`COLUMNS`].
    column: usize,
    mean: f64,
    slopes: [f64; GEOMETRY],
    /// The mean that clipping leaves behind, and the way that logins have drifted.
    bias: f64,
    variance: f64,
}

impl Owner {
    /// The observations come in the order of their making. `None` if there are too few.
    pub fn of(population: &Population, observations: &[Observation]) -> Option<Self> {
        let mut origin = Origin::fit(population, observations)?;
        let used: Vec<_> = origin.columns().collect();
        let select = |all: &DMatrix<f64>| all.select_rows(&used).select_columns(&used);
        let deviations = origin.deviations(observations);
        let centred = Centred::of(&deviations.iter().map(|d| &d.values).collect::<Vec<_>>());
        let (usual, between) = (select(&population.within), select(&population.between));
        let [whole, trimmed] = Scatter::whole_and_trimmed(&centred, &usual)?;
        for (j, usual) in origin.columns.iter_mut().enumerate() {
            usual.variance = trimmed.within[(j, j)];
        }
        let growth = trimmed.ratios.map(|ratio| ratio.powf(SCALING));
        let own_drift = centred.between_blocks(observations.len().div_ceil(BLOCK).max(4));
        let deviations = origin.deviations(observations);
        let slopes = DMatrix::from_fn(used.len(), TERMS, |j, k| origin.columns[j].slopes[k]);
        Some(Self {
            response: Response::of(&slopes, usual, &deviations)?,
            deviations,
            origin,
            looseness: whole.looseness(&between),
            trimmed_looseness: trimmed.looseness(&between),
            within: trimmed.within,
            drift: scaled(select(&population.sitting), &growth) * DRIFT.0 + own_drift * DRIFT.1,
            strangers: scaled(between, &growth) * 2.0,
        })
    }
}

impl Origin {
    /// The places in [`COLUMNS`] of the columns in use.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = usize> {
        self.columns.iter().map(|usual| usual.column)
    }

    pub fn deviation(&self, observation: &Observation) -> Deviation {
        let row = Curve::normalise(&self.curves, observation);
        let task: [_; GEOMETRY] =
            std::array::from_fn(|k| observation.geometry[k] - self.geometry[k]);
        let (mut squares, mut count) = (0.0, 0.0);
        let value = |usual: &Usual| {
            let response: f64 = usual.slopes.iter().zip(&task).map(|(a, b)| a * b).sum();
            let value =
                (row[usual.column]? - usual.mean - response).clamp(-CLIP, CLIP) - usual.bias;
            squares += value * value / usual.variance;
            count += 1.0;
            Some(value)
        };
        Deviation {
            values: self.columns.iter().map(value).collect(),
            weight: 1.0 / (1.0 + squares / f64::max(count, 1.0)),
            task,
        }
    }

    /// Moves toward later logins, each counting alike however long it was.
    ///
    /// They leave the scatter alone: a stranger's login would widen it in just their direction.
    pub fn follow(&mut self, logins: &[Vec<Observation>]) {
        let means: Vec<_> = logins
            .iter()
            .map(|login| Deviation::mean(&self.deviations(login)))
            .collect();
        let voices = (ANCHOR + logins.len()).min(MOST_LOGINS) as f64;
        for mean in means {
            for (usual, shift) in self.columns.iter_mut().zip(mean) {
                usual.bias += shift.unwrap_or(0.0) / voices;
            }
        }
    }

    pub fn is_sound(&self) -> bool {
        let is_sound = |usual: &Usual| usual.column < COLUMNS.len() && usual.variance > 0.0;
        Curve::are_sound(&self.curves) && self.columns.iter().all(is_sound)
    }

    fn fit(population: &Population, observations: &[Observation]) -> Option<Self> {
        let curves = population.curves.clone();
        let rows: Vec<_> = observations
            .iter()
            .map(|o| Curve::normalise(&curves, o))
            .collect();
        let centred = (!rows.is_empty()).then(|| Centred::of(&rows))?;
        let counts = centred.counts();
        let task = DMatrix::from_fn(rows.len(), GEOMETRY, |i, k| observations[i].geometry[k]);
        let middle = task.row_mean();
        let task = task.map_with_location(|_, k, value| value - middle[k]);
        let normal = task.tr_mul(&task) + DMatrix::identity(GEOMETRY, GEOMETRY) * PRIOR_SLOPES;
        let slopes = normal.cholesky()?.solve(&task.tr_mul(&centred.scatter));
        let usual = |column: usize| Usual {
            column,
            mean: centred.mean[column],
            slopes: std::array::from_fn(|k| slopes[(k, column)]),
            bias: 0.0,
            variance: population.within[(column, column)],
        };
        let used = (0..COLUMNS.len()).filter(|&j| population.is_known[j] && counts[j] >= FEWEST);
        let mut origin = Self {
            curves,
            geometry: std::array::from_fn(|k| middle[k]),
            columns: used.map(usual).collect(),
        };
        let mut deviations = origin.deviations(observations);
        for (age, deviation) in deviations.iter_mut().rev().enumerate() {
            deviation.weight *= (-AGEING * age as f64 / rows.len() as f64).exp();
        }
        for (usual, bias) in origin.columns.iter_mut().zip(Deviation::mean(&deviations)) {
            usual.bias = bias?;
        }
        (!origin.columns.is_empty()).then_some(origin)
    }

    fn deviations(&self, observations: &[Observation]) -> Vec<Deviation> {
        observations
            .iter()
            .map(|observation| self.deviation(observation))
            .collect()
    }
}
