//! The directions in which strangers differ from the owner more than the owner does from day to day.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

/// Squared length here is twice the log-likelihood ratio of stranger to owner, plus a constant.
/// With all its axes, a far outlier stays far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Eigenspace {
    /// For each column, what one unit of it adds to each axis. The most telling axis comes first.
    /// Single precision halves what login must load.
    columns: Vec<Vec<f32>>,
    /// That constant: how much the owner's cloud is smaller than the strangers', as a logarithm.
    pub information: f64,
}

impl Eigenspace {
    /// Takes the covariance of the owner's attempts, and what being a stranger adds to it.
    pub fn of(noise: DMatrix<f64>, strangers: &DMatrix<f64>) -> Option<Self> {
        let size = noise.nrows();
        let whiten = noise
            .cholesky()?
            .l()
            .solve_lower_triangular(&DMatrix::identity(size, size))?;
        let whitened = &whiten * strangers * whiten.transpose();
        let eigen = whitened.try_symmetric_eigen(1e-12, 100 * size)?;
        let gains = eigen.eigenvalues.map(|value| value.max(0.0));
        let axes = eigen.eigenvectors.tr_mul(&whiten);
        let mut order: Vec<_> = (0..size).collect();
        order.sort_by(|&a, &b| gains[b].total_cmp(&gains[a]));
        let weights = gains.map(|gain| (gain / (1.0 + gain)).sqrt());
        let column = |j| {
            order
                .iter()
                .map(|&k| (weights[k] * axes[(k, j)]) as f32)
                .collect()
        };
        Some(Self {
            columns: (0..size).map(column).collect(),
            information: gains.map(f64::ln_1p).sum(),
        })
    }

    /// Keeps only the most telling axes.
    pub fn leading(mut self, axes: usize) -> Self {
        for column in &mut self.columns {
            column.truncate(axes);
        }
        self
    }

    /// A column that is missing counts as no distance.
    pub fn project(&self, distances: &[Option<f64>]) -> Vec<f64> {
        let mut point = vec![0.0; self.columns.first().map_or(0, Vec::len)];
        for (column, distance) in self.columns.iter().zip(distances) {
            let distance = distance.unwrap_or(0.0);
            for (coordinate, &step) in point.iter_mut().zip(column) {
                *coordinate += distance * f64::from(step);
            }
        }
        point
    }

    /// Each column's part in the squared length of the projection.
    pub fn parts(&self, distances: &[Option<f64>]) -> Vec<f64> {
        let point = self.project(distances);
        let part = |(column, distance): (&Vec<f32>, &Option<f64>)| {
            let along = column
                .iter()
                .zip(&point)
                .map(|(&step, x)| f64::from(step) * x);
            distance.unwrap_or(0.0) * along.sum::<f64>()
        };
        self.columns.iter().zip(distances).map(part).collect()
    }

    /// Each column's mean part, for distances with this covariance.
    pub fn expected_parts(&self, covariance: &DMatrix<f64>) -> DVector<f64> {
        let size = self.columns.len();
        let axes = DMatrix::from_fn(size, size, |k, j| f64::from(self.columns[j][k]));
        (axes.transpose() * &axes)
            .component_mul(covariance)
            .column_sum()
    }

    pub fn has_size(&self, size: usize, axes: usize) -> bool {
        self.columns.len() == size && self.columns.iter().all(|column| column.len() == axes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squared_length_is_the_log_likelihood_ratio_of_two_normal_distributions() {
        let noise = DMatrix::from_row_slice(2, 2, &[2.0, 0.5, 0.5, 1.0]);
        let strangers = DMatrix::from_row_slice(2, 2, &[1.0, -0.8, -0.8, 6.0]);
        let distance = DVector::from_row_slice(&[0.7, -1.3]);
        let cost = |covariance: DMatrix<f64>| {
            covariance.determinant().ln()
                + distance.dot(&(covariance.try_inverse().unwrap() * &distance))
        };
        let expected = cost(noise.clone()) - cost(&noise + &strangers);
        let space = Eigenspace::of(noise, &strangers).unwrap();
        let distances = [Some(0.7), Some(-1.3)];
        let squared: f64 = space.project(&distances).iter().map(|x| x * x).sum();
        assert!((squared - space.information - expected).abs() < 1e-5);
        assert!((space.parts(&distances).iter().sum::<f64>() - squared).abs() < 1e-9);
    }
}
