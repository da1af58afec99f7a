//! What the owner is expected to do, given a target. Every distance is measured from here.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::centred::{CLIP, Centred};
use super::deviation::Deviation;
use super::features::{COLUMNS, FEATURES};
use super::observation::{DIRECTION, GEOMETRY, Observation};
use super::population::{Curve, Population};
use super::series::mean;

/// Movements that must have a column for it to be used.
const FEWEST: usize = 6;
/// Click times whose logarithms vary less than this are made by the device, alike for everyone.
const MECHANICAL: f64 = 0.001;
/// A movement weighs one over the sum of this and its mean squared deviation, which is about 1.
const TOLERANCE: f64 = 0.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    curves: Vec<Curve>,
    geometry: [f64; GEOMETRY],
    columns: Vec<Usual>,
}

/// A movement's values in all of [`COLUMNS`], and what the task asked of it.
pub struct Row {
    values: Vec<Option<f64>>,
    geometry: [f64; GEOMETRY],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Usual {
    /// Its place in [`COLUMNS`].
    column: usize,
    mean: f64,
    slopes: [f64; GEOMETRY],
    /// The mean that clipping and weighing leave behind.
    bias: f64,
    variance: f64,
}

impl Row {
    pub fn all(curves: &[Curve], observations: &[Observation]) -> Vec<Self> {
        observations.iter().map(|o| Self::of(curves, o)).collect()
    }

    fn of(curves: &[Curve], observation: &Observation) -> Self {
        Self {
            values: Curve::normalise(curves, observation),
            geometry: observation.geometry,
        }
    }
}

impl Origin {
    /// The places in [`COLUMNS`] of those that both the population and the enrollment can speak of.
    pub fn usable_columns(population: &Population, enrolled: &[Observation]) -> Vec<usize> {
        let is_usable = |&column: &usize| {
            let feature = COLUMNS[column].feature;
            let values: Vec<_> = enrolled.iter().flat_map(|o| o.features[feature]).collect();
            let values = nalgebra::DVector::from_vec(values);
            population.is_known[column]
                && values.len() >= FEWEST
                && !(FEATURES[feature].is_click && values.variance() < MECHANICAL)
        };
        (0..COLUMNS.len()).filter(is_usable).collect()
    }

    /// `None` without columns. Some of the rows must have each of them.
    pub fn fit(population: &Population, columns: &[usize], rows: &[Row]) -> Option<Self> {
        if columns.is_empty() {
            return None;
        }
        let centred = Centred::of(&rows.iter().map(|row| &row.values).collect::<Vec<_>>());
        let slopes = centred.slopes(|row| rows[row].geometry)?;
        let usual = |&column: &usize| Usual {
            column,
            mean: centred.mean[column],
            slopes: std::array::from_fn(|k| slopes[(k, column)]),
            bias: 0.0,
            variance: population.within[(column, column)],
        };
        let mut origin = Self {
            curves: population.curves.clone(),
            geometry: std::array::from_fn(|k| mean(rows.iter().map(|row| row.geometry[k]), 0.0)),
            columns: columns.iter().map(usual).collect(),
        };
        let biases = Deviation::mean(&origin.deviations(rows));
        for (usual, bias) in origin.columns.iter_mut().zip(biases) {
            usual.bias = bias?;
        }
        Some(origin)
    }

    /// The places in [`COLUMNS`] of the columns in use.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = usize> {
        self.columns.iter().map(|usual| usual.column)
    }

    /// The part of one of the population's covariances that is about the columns in use.
    pub fn select(&self, covariance: &DMatrix<f64>) -> DMatrix<f64> {
        let used: Vec<_> = self.columns().collect();
        covariance.select_rows(&used).select_columns(&used)
    }

    /// On the terms of the direction. It has a row for each column in use.
    pub fn slopes(&self) -> DMatrix<f64> {
        let slope = |j: usize, k: usize| self.columns[j].slopes[DIRECTION][k];
        DMatrix::from_fn(self.columns.len(), DIRECTION.len(), slope)
    }

    /// Takes the owner's covariance of one movement, in place of the population's.
    pub fn set_variances(&mut self, within: &DMatrix<f64>) {
        for (j, usual) in self.columns.iter_mut().enumerate() {
            usual.variance = within[(j, j)];
        }
    }

    pub fn deviation(&self, observation: &Observation) -> Deviation {
        self.deviation_of(&Row::of(&self.curves, observation))
    }

    pub fn deviations(&self, rows: &[Row]) -> Vec<Deviation> {
        rows.iter().map(|row| self.deviation_of(row)).collect()
    }

    /// Another sitting's rows, shifted so that their mean lies here.
    pub fn brought_home(&self, sitting: &[Observation]) -> Vec<Row> {
        let mut rows = Row::all(&self.curves, sitting);
        let shifts = Deviation::mean(&self.deviations(&rows));
        for row in &mut rows {
            for (column, shift) in self.columns().zip(&shifts) {
                row.values[column] = row.values[column].zip(*shift).map(|(a, b)| a - b);
            }
        }
        rows
    }

    pub fn is_sound(&self) -> bool {
        let is_sound = |usual: &Usual| usual.column < COLUMNS.len() && usual.variance > 0.0;
        Curve::are_sound(&self.curves) && self.columns.iter().all(is_sound)
    }

    fn deviation_of(&self, row: &Row) -> Deviation {
        let task: [_; GEOMETRY] = std::array::from_fn(|k| row.geometry[k] - self.geometry[k]);
        let (mut squares, mut count) = (0.0, 0.0);
        let value = |usual: &Usual| {
            let response: f64 = usual.slopes.iter().zip(&task).map(|(a, b)| a * b).sum();
            let apart = row.values[usual.column]? - usual.mean - response;
            let value = apart.clamp(-CLIP, CLIP) - usual.bias;
            squares += value * value / usual.variance;
            count += 1.0;
            Some(value)
        };
        Deviation {
            values: self.columns.iter().map(value).collect(),
            weight: 1.0 / (TOLERANCE + squares / f64::max(count, 1.0)),
            task,
        }
    }
}
