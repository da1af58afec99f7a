//! How widely one person's movements scatter, steadied by what is usual.

use nalgebra::{DMatrix, DVector};

use super::centred::Centred;

/// The population's word counts as this many of the owner's movements: on each column's scatter,
/// and on how the columns go together.
const PRIOR_SCATTER: f64 = 20.0;
const PRIOR_COVARIANCE: f64 = 150.0;
/// No direction counts as wider than this many times the widest that chance would make.
const WIDEST: f64 = 1.5;

pub struct Scatter {
    /// The covariance of one movement.
    pub within: DMatrix<f64>,
    /// Each column's scatter against the population's.
    pub ratios: DVector<f64>,
}

impl Scatter {
    /// Of the movements as they were made. `usual` is the population's covariance.
    pub fn whole(movements: &Centred, usual: &DMatrix<f64>) -> Self {
        Self::of(movements.sums(), movements, usual)
    }

    /// With directions cut back that are far wider than the person's others. An uneven pace makes
    /// such a direction, and would otherwise leave room for strangers of any pace.
    ///
    /// `None` unless `usual` is a covariance.
    pub fn trimmed(movements: &Centred, usual: &DMatrix<f64>) -> Option<Self> {
        let (count, size) = movements.scatter.shape();
        let root = usual.clone().cholesky()?.l();
        let half = root.solve_lower_triangular(&movements.sums())?;
        let whitened = root.solve_lower_triangular(&half.transpose())?;
        let mut eigen = whitened.try_symmetric_eigen(1e-12, 100 * size)?;
        // The upper edge of the Marchenko-Pastur distribution.
        let chance = (1.0 + (size as f64 / count as f64).sqrt()).powi(2);
        let most = WIDEST * chance * eigen.eigenvalues.mean();
        eigen.eigenvalues.apply(|value| *value = value.min(most));
        let sums = &root * eigen.recompose() * root.transpose();
        Some(Self::of(sums, movements, usual))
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
        (
            along(Scatter::whole(&movements, &usual)),
            along(Scatter::trimmed(&movements, &usual).unwrap()),
        )
    }

    #[test]
    fn trimming_cuts_a_wide_direction_and_spares_what_chance_makes() {
        let (whole, trimmed) = along_all(1.0 / 3.0);
        assert!((whole - trimmed).abs() < 1e-9);
        let (whole, trimmed) = along_all(1.2);
        assert!(trimmed < 0.6 * whole, "{trimmed} of {whole}");
    }
}
