//! Logistic regression in which no distance may get a weight above zero.

use mousedyn_model::weights::{Term, Weights};
use nalgebra::{DMatrix, DVector};

const NEWTON_STEPS: usize = 15;
const SWEEPS: usize = 2000;

/// Attempts by owners and by strangers, which all have the same terms.
#[derive(Default)]
pub struct Examples {
    names: Vec<Term>,
    values: Vec<f64>,
    /// Whether each is an owner's, and its weight.
    labels: Vec<(bool, f64)>,
}

impl Examples {
    /// Takes the attempts on one template. Both sides weigh the same, which makes the odds a
    /// likelihood ratio.
    pub fn add(&mut self, own: Vec<Vec<Term>>, foreign: Vec<Vec<Term>>, weight: f64) {
        if own.is_empty() || foreign.is_empty() {
            return;
        }
        self.names.clone_from(&own[0]);
        for (is_own, attempts) in [(true, own), (false, foreign)] {
            for terms in &attempts {
                self.values.extend(terms.iter().map(|term| term.value));
                self.labels.push((is_own, weight / attempts.len() as f64));
            }
        }
    }

    /// The ridge acts on terms that are scaled to unit variance. `None` without examples.
    pub fn fit(&self, ridge: f64) -> Option<Weights> {
        self.labels.first()?;
        let terms = DMatrix::from_row_slice(self.labels.len(), self.names.len(), &self.values);
        let total: f64 = self.labels.iter().map(|(_, weight)| weight).sum();
        let penalty = DVector::from_fn(terms.ncols(), |j, _| self.penalty(&terms, j, ridge));
        let mut weights = DVector::zeros(terms.ncols());
        for _ in 0..NEWTON_STEPS {
            let chances = (&terms * &weights).map(|odds: f64| 1.0 / (1.0 + (-odds).exp()));
            let share = |i: usize| self.labels[i].1 / total;
            let errors =
                chances.map_with_location(|i, _, p| share(i) * (p - f64::from(self.labels[i].0)));
            let bends = chances.map_with_location(|i, _, p| share(i) * p * (1.0 - p));
            let mut slope = terms.tr_mul(&errors) + penalty.component_mul(&weights);
            let curvature = terms.transpose() * terms.map_with_location(|i, _, v| v * bends[i])
                + DMatrix::from_diagonal(&penalty);
            // The step is taken one weight at a time, which lets each stop at its bound.
            for j in (0..SWEEPS).flat_map(|_| 0..terms.ncols()) {
                let free = weights[j] - slope[j] / curvature[(j, j)];
                let next = if self.names[j].is_distance {
                    free.min(0.0)
                } else {
                    free
                };
                slope.axpy(next - weights[j], &curvature.column(j), 1.0);
                weights[j] = next;
            }
        }
        let named = self.names.iter().zip(&weights);
        let named = named.map(|(term, &weight)| (term.name.clone(), round(weight)));
        Some(Weights(named.collect()))
    }

    /// A term that is shared between lengths of phrase is zero for much of the examples, which says
    /// nothing of its variance; so it is scaled by what its share does not explain.
    fn penalty(&self, terms: &DMatrix<f64>, j: usize, ridge: f64) -> f64 {
        let is_share = |term: &Term| {
            let part = term.name.strip_suffix("bias");
            part.is_some_and(|part| self.names[j].name.starts_with(part))
        };
        let left = self.names.iter().position(is_share).map_or(0.0, |bias| {
            let (term, share) = (terms.column(j), terms.column(bias));
            let size = share.norm_squared() + 1e-9;
            (term - share * (term.dot(&share) / size)).norm_squared() / size
        });
        ridge * left + 1e-7
    }
}

/// Four decimals, so that fitting gives the same file on every machine.
pub fn round(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::simulate::motion::normal;

    #[test]
    fn it_finds_the_likelihood_ratio_of_two_normals_and_rewards_no_distance() {
        let mut rng = StdRng::seed_from_u64(1);
        let term = |name: &str, value| Term {
            name: name.to_owned(),
            value,
            is_distance: name != "bias",
        };
        let mut draw = |count, far: f64, odd: f64| {
            let attempt = |_| {
                let (far, odd) = (far + normal(&mut rng), odd + normal(&mut rng));
                vec![term("bias", 1.0), term("far", far), term("odd", odd)]
            };
            (0..count).map(attempt).collect()
        };
        let mut examples = Examples::default();
        examples.add(draw(2000, 0.0, 1.0), draw(6000, 2.0, 0.0), 1.0);
        let Weights(weights) = examples.fit(1e-6).unwrap();
        assert!((weights["bias"] - 2.0).abs() < 0.15 && (weights["far"] + 2.0).abs() < 0.15);
        assert_eq!(weights["odd"], 0.0);
    }
}
