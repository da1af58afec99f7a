//! Principal components in the feature space of a radial kernel.

use nalgebra::{DMatrix, SymmetricEigen};
use serde::{Deserialize, Serialize};

use mousedyn_model::svm::{is_table, kernel};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Basis")]
pub struct KernelPca(Basis);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Basis {
    gamma: f64,
    points: Vec<Vec<f64>>,
    /// Each point's mean kernel with all points, which centring takes off.
    means: Vec<f64>,
    /// For each component, a weight for each point.
    axes: Vec<Vec<f64>>,
}

/// Eigenvalues below this are rounding error.
const NOISE: f64 = 1e-10;
const MOST_ITERATIONS: usize = 100_000;

impl KernelPca {
    /// Keeps the fewest components that hold the share `variance`, largest first.
    ///
    /// `None` unless the points are finite, of one dimension, and not all the same.
    pub fn train(points: &[Vec<f64>], gamma: f64, variance: f64) -> Option<Self> {
        if !is_table(points) {
            return None;
        }
        let count = points.len();
        let gram = DMatrix::from_fn(count, count, |i, j| kernel(gamma, &points[i], &points[j]));
        let (means, mean) = (gram.column_mean(), gram.mean());
        let centred = gram.map_with_location(|i, j, value| value - means[i] - means[j] + mean);
        let mut missing = variance * centred.trace();
        let eigen = SymmetricEigen::try_new(centred, f64::EPSILON, MOST_ITERATIONS)?;
        let vectors = eigen.eigenvectors.column_iter();
        let mut components: Vec<_> = eigen.eigenvalues.iter().zip(vectors).collect();
        components.sort_by(|a, b| b.0.total_cmp(a.0));
        let mut axes = Vec::new();
        for (&value, vector) in components {
            if missing <= 0.0 || value < NOISE {
                break;
            }
            missing -= value;
            axes.push(vector.iter().map(|weight| weight / value.sqrt()).collect());
        }
        let basis = Basis {
            gamma,
            points: points.to_vec(),
            means: means.as_slice().to_vec(),
            axes,
        };
        basis.try_into().ok()
    }

    /// The coordinates of a point, which has [`inputs`](Self::inputs) values.
    pub fn project(&self, point: &[f64]) -> Vec<f64> {
        let Self(basis) = self;
        let centre = |(known, mean): (&Vec<f64>, &f64)| kernel(basis.gamma, known, point) - mean;
        let row = basis.points.iter().zip(&basis.means).map(centre);
        let row = row.collect::<Vec<_>>();
        // Centring also takes off a constant, which cancels: an axis's weights add up to zero.
        let along = |axis: &Vec<f64>| axis.iter().zip(row.iter()).map(|(a, b)| a * b).sum();
        basis.axes.iter().map(along).collect()
    }

    pub fn inputs(&self) -> usize {
        self.0.points[0].len()
    }

    pub fn components(&self) -> usize {
        self.0.axes.len()
    }
}

impl TryFrom<Basis> for KernelPca {
    type Error = &'static str;

    fn try_from(basis: Basis) -> Result<Self, Self::Error> {
        let is_sound = basis.gamma.is_finite()
            && basis.gamma > 0.0
            && is_table(&basis.points)
            && is_table(&basis.axes)
            && basis.axes[0].len() == basis.points.len()
            && basis.means.len() == basis.points.len()
            && basis.means.iter().all(|mean| mean.is_finite());
        is_sound
            .then_some(Self(basis))
            .ok_or("the parts of the eigenspace do not fit together")
    }
}
