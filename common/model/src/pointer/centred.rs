//! Robust means and scatter of a table in which some values are missing.

use nalgebra::{DMatrix, DVector};

use super::observation::GEOMETRY;

/// No column of one movement counts as further off than this, so that a fumble costs little.
pub const CLIP: f64 = 2.0;
/// On how a person responds to distance and direction, the population's word counts as this many
/// of their movements.
pub const PRIOR_SLOPES: f64 = 8.0;

/// A table with gaps, less its columns' robust means.
pub struct Centred {
    pub mean: DVector<f64>,
    /// Clipped, and zero in the gaps.
    pub scatter: DMatrix<f64>,
    /// One where there is a value, and zero in the gaps.
    pub present: DMatrix<f64>,
}

impl Centred {
    /// Needs at least one row.
    pub fn of(rows: &[impl AsRef<[Option<f64>]>]) -> Self {
        let (height, width) = (rows.len(), rows[0].as_ref().len());
        let cell = |i: usize, j: usize| rows[i].as_ref()[j];
        let mut centred = Self {
            mean: DVector::zeros(width),
            scatter: DMatrix::from_fn(height, width, |i, j| cell(i, j).unwrap_or(0.0)),
            present: DMatrix::from_fn(height, width, |i, j| f64::from(cell(i, j).is_some())),
        };
        centred.subtract_mean();
        centred
            .scatter
            .apply(|value| *value = value.clamp(-CLIP, CLIP));
        centred.subtract_mean();
        centred
    }

    /// How many values each column has.
    pub fn counts(&self) -> DVector<f64> {
        self.present.row_sum_tr()
    }

    /// Takes what the task asked of each row. Gives a row for each of its terms, with a slope for
    /// each column. `None` unless the terms are finite.
    pub fn slopes(&self, task: impl Fn(usize) -> [f64; GEOMETRY]) -> Option<DMatrix<f64>> {
        let task = DMatrix::from_fn(self.scatter.nrows(), GEOMETRY, |i, k| task(i)[k]);
        let middle = task.row_mean();
        let task = task.map_with_location(|_, k, value| value - middle[k]);
        let normal = task.tr_mul(&task) + DMatrix::identity(GEOMETRY, GEOMETRY) * PRIOR_SLOPES;
        Some(normal.cholesky()?.solve(&task.tr_mul(&self.scatter)))
    }

    /// The covariance between the means of consecutive rows, cut into two or more blocks.
    pub fn between_blocks(&self, blocks: usize) -> DMatrix<f64> {
        let edge = |block: usize| block * self.scatter.nrows() / blocks;
        let mean = |block| {
            self.scatter
                .rows_range(edge(block)..edge(block + 1))
                .row_mean()
        };
        let means = DMatrix::from_rows(&(0..blocks).map(mean).collect::<Vec<_>>());
        means.tr_mul(&means) / (blocks - 1) as f64
    }

    fn subtract_mean(&mut self) {
        let shift = self
            .scatter
            .row_sum_tr()
            .zip_map(&self.counts(), |sum, count| sum / count.max(1.0));
        self.scatter -= &self
            .present
            .map_with_location(|_, j, present| present * shift[j]);
        self.mean += shift;
    }
}
