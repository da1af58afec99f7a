//! How a feature depends on what the task asked for, for the pointer and for the eyes.

use nalgebra::{DMatrix, DVector};

/// Takes groups of values with their geometry, and lets differences between groups count for
/// nothing. Gives the slopes, and the deviation that they leave.
pub fn within<const N: usize>(
    groups: impl Iterator<Item = Vec<(f64, [f64; N])>>,
) -> Option<([f64; N], f64)> {
    let (mut normal, mut moments) = (DMatrix::identity(N, N), DVector::zeros(N));
    let (mut squares, mut count) = (0.0, 0);
    for rows in groups.filter(|rows| !rows.is_empty()) {
        let values = DVector::from_fn(rows.len(), |i, _| rows[i].0);
        let geometry = DMatrix::from_fn(rows.len(), N, |i, j| rows[i].1[j]);
        let mean = geometry.row_mean();
        let centred = geometry.map_with_location(|_, j, value| value - mean[j]);
        normal += centred.tr_mul(&centred);
        moments += centred.tr_mul(&values);
        squares += values.variance() * rows.len() as f64;
        count += rows.len();
    }
    let slopes = normal.cholesky()?.solve(&moments);
    let deviation = ((squares - slopes.dot(&moments)) / count as f64).sqrt();
    Some((std::array::from_fn(|j| slopes[j]), deviation))
}
