//! How widely one person's movements scatter, steadied by what is usual.

use nalgebra::{DMatrix, DVector};

use super::centred::Centred;

/// The population's word counts as this many of the owner's movements: on each column's scatter,
/// and on how the columns go together.
const PRIOR_SCATTER: f64 = 20.0;
const PRIOR_COVARIANCE: f64 = 300.0;
/// No direction counts as wider than this many times the widest that chance would make.
const WIDEST: f64 = 1.5;

pub struct Scatter {
    /// The covariance of one movement.
    pub within: DMatrix<f64>,
    /// Each column's scatter against the population's.
    pub ratios: DVector<f64>,
}

impl Scatter {
    /// `None` unless `usual`, which is the population's, is a covariance.
    pub fn whole_and_trimmed(movements: &Centred, usual: &DMatrix<f64>) -> Option<[Self; 2]> {
        let whole = movements.scatter.transpose() * &movements.scatter;
        let trimmed = trim(&whole, movements.scatter.nrows(), usual)?;
        Some([whole, trimmed].map(|sums| Self::of(sums, movements, usual)))
    }

    /// The mean of the ratios, each weighed by what its column tells. `between` is the
    /// population's covariance between people.
    pub fn looseness(&self, between: &DMatrix<f64>) -> f64 {
        let telling = self
            .ratios
            .map_with_location(|j, _, ratio| between[(j, j)] * ratio * ratio / self.within[(j, j)]);
        (self.ratios.map(f64::ln).dot(&telling) / telling.sum()).exp()
    }

    fn of(sums: DMatrix<f64>, movements: &Centred, usual: &DMatrix<f64>) -> Self {
        let counts = movements.counts();
        let ratios = counts.map_with_location(|j, _, count| {
            ((sums[(j, j)] / usual[(j, j)] + PRIOR_SCATTER) / (count + PRIOR_SCATTER)).sqrt()
        });
        let within = scaled(
            sums + scaled(usual.clone(), &ratios) * PRIOR_COVARIANCE,
            &counts.map(|count| (count + PRIOR_COVARIANCE).powf(-0.5)),
        );
        // A column that half the movements lack has a mean with twice the variance.
        let all = movements.scatter.nrows() as f64;
        Self {
            within: scaled(within, &counts.map(|count| (all / count).sqrt())),
            ratios,
        }
    }
}

/// The covariance after each variable is multiplied by its factor.
pub fn scaled(covariance: DMatrix<f64>, factors: &DVector<f64>) -> DMatrix<f64> {
    covariance.map_with_location(|i, j, value| value * factors[i] * factors[j])
}

/// Cuts back the directions in which the sums of products of `count` movements are far wider than
/// in the others. An uneven pace makes such a direction, which would leave room for strangers of
/// any pace.
fn trim(sums: &DMatrix<f64>, count: usize, usual: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let size = sums.nrows();
    let root = usual.clone().cholesky()?.l();
    let half = root.solve_lower_triangular(sums)?;
    let whitened = root.solve_lower_triangular(&half.transpose())?;
    let mut eigen = whitened.try_symmetric_eigen(1e-12, 100 * size)?;
    // The upper edge of the Marchenko-Pastur distribution.
    let chance = (1.0 + (size as f64 / count as f64).sqrt()).powi(2);
    let most = WIDEST * chance * eigen.eigenvalues.mean();
    eigen.eigenvalues.apply(|value| *value = value.min(most));
    Some(&root * eigen.recompose() * root.transpose())
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    const COLUMNS: usize = 60;

    /// The variance along the direction of all columns at once, whole and trimmed, when every
    /// movement shifts all columns by up to `common`. A third is usual.
    fn along_all(common: f64) -> (f64, f64) {
        let mut rng = StdRng::seed_from_u64(0);
        let mut row = || -> Vec<_> {
            let shift = common * rng.random_range(-1.0..1.0);
            let value = |_| Some(shift + rng.random_range(-1.0..1.0));
            (0..COLUMNS).map(value).collect()
        };
        let movements = Centred::of(&(0..128).map(|_| row()).collect::<Vec<_>>());
        let usual = (DMatrix::identity(COLUMNS, COLUMNS).add_scalar(1.0 / 9.0)) / 3.0;
        let along = |scatter: Scatter| scatter.within.sum() / COLUMNS as f64;
        let [whole, trimmed] = Scatter::whole_and_trimmed(&movements, &usual).unwrap();
        (along(whole), along(trimmed))
    }

    #[test]
    fn trimming_cuts_a_wide_direction_and_spares_what_chance_makes() {
        let (whole, trimmed) = along_all(1.0 / 3.0);
        assert!((whole - trimmed).abs() < 1e-9);
        let (whole, trimmed) = along_all(1.2);
        assert!(trimmed < 0.6 * whole, "{trimmed} of {whole}");
    }
}
