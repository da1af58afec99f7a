//! The one-class SVM with a radial kernel. libsvm-rs solves it; only the solution is kept.

use libsvm_rs::train::svm_train;
use libsvm_rs::{KernelType, SvmNode, SvmParameter, SvmProblem, SvmType};
use serde::{Deserialize, Serialize};

/// A boundary around the points that it was trained on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Solution")]
pub struct OneClass(Solution);

/// A point to train on.
pub struct Example {
    pub point: Vec<f64>,
    /// The squared distance by which it is expected to be off. Distances from it count as less by
    /// as much.
    pub uncertainty: f64,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the SVM needs at least one point, all of one dimension and finite")]
    Points,
    #[error("the SVM needs nu between 0 and 1, and gamma above 0")]
    Parameters,
    #[error("the SVM needs a weight for each support vector, and weights and offset above 0")]
    Solution,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Solution {
    gamma: f64,
    offset: f64,
    weights: Vec<f64>,
    support: Vec<Vec<f64>>,
}

impl OneClass {
    /// Leaves about the share `nu` of the points outside. The kernel is `exp(-gamma |a - b|²)`.
    pub fn train(examples: &[Example], nu: f64, gamma: f64) -> Result<Self, Error> {
        let points: Vec<_> = examples.iter().map(|one| &one.point).collect();
        if !is_table(&points) {
            return Err(Error::Points);
        }
        if !(is_positive(nu) && nu < 1.0 && is_positive(gamma)) {
            return Err(Error::Parameters);
        }
        let problem = SvmProblem {
            labels: vec![1.0; points.len()],
            instances: points.iter().map(|point| nodes(point)).collect(),
        };
        let parameters = SvmParameter {
            svm_type: SvmType::OneClass,
            kernel_type: KernelType::Rbf,
            nu,
            gamma,
            ..SvmParameter::default()
        };
        // The solver would report its progress on the login screen.
        libsvm_rs::set_quiet(true);
        let model = svm_train(&problem, &parameters);
        let values = |nodes: &Vec<SvmNode>| nodes.iter().map(|node| node.value).collect();
        // libsvm numbers its points from one.
        let weight = |(&number, weight): (&usize, &f64)| {
            weight * (gamma * examples[number - 1].uncertainty).exp()
        };
        let weights = model.sv_indices.iter().zip(&model.sv_coef[0]);
        let solution = Solution {
            gamma,
            offset: model.rho[0],
            support: model.sv.iter().map(values).collect(),
            weights: weights.map(weight).collect(),
        };
        Self::try_from(solution)
    }

    /// libsvm's decision value: above zero inside the boundary, down to `-offset()` far outside.
    ///
    /// A point that is not finite, or of another dimension, counts as infinitely far.
    pub fn decision(&self, point: &[f64]) -> f64 {
        let Self(solution) = self;
        if !self.takes(point) {
            return -solution.offset;
        }
        let terms = solution.support.iter().zip(&solution.weights);
        let nearness = terms.map(|(vector, weight)| weight * kernel(solution.gamma, vector, point));
        nearness.sum::<f64>() - solution.offset
    }

    /// The decision value, bent into the squared distance that a single kernel would give: zero on
    /// the boundary, and growing without limit outside. Infinite where [`Self::decision`] says so.
    pub fn distance(&self, point: &[f64]) -> f64 {
        let Self(solution) = self;
        if !self.takes(point) {
            return f64::INFINITY;
        }
        let squares = solution.support.iter().map(|one| squared(one, point));
        let squares: Vec<_> = squares.collect();
        // Counted from the nearest, or every kernel of a far point would round to zero.
        let least = squares.iter().copied().fold(f64::INFINITY, f64::min);
        let term =
            |(square, weight): (&f64, &f64)| weight * (solution.gamma * (least - square)).exp();
        let nearness: f64 = squares.iter().zip(&solution.weights).map(term).sum();
        least - (nearness / solution.offset).ln() / solution.gamma
    }

    /// What libsvm calls rho: the weighted sum of kernels on the boundary. Above zero.
    pub fn offset(&self) -> f64 {
        self.0.offset
    }

    pub fn dimension(&self) -> usize {
        self.0.support[0].len()
    }

    fn takes(&self, point: &[f64]) -> bool {
        point.len() == self.dimension() && point.iter().all(|value| value.is_finite())
    }
}

impl From<Vec<f64>> for Example {
    fn from(point: Vec<f64>) -> Self {
        Self {
            point,
            uncertainty: 0.0,
        }
    }
}

impl TryFrom<Solution> for OneClass {
    type Error = Error;

    fn try_from(solution: Solution) -> Result<Self, Error> {
        if !is_table(&solution.support) {
            return Err(Error::Points);
        }
        if !is_positive(solution.gamma) {
            return Err(Error::Parameters);
        }
        // An offset of zero or less would put every point inside.
        let is_sound = is_positive(solution.offset)
            && solution.weights.len() == solution.support.len()
            && solution.weights.iter().all(|&weight| is_positive(weight))
            && solution.weights.iter().sum::<f64>().is_finite();
        is_sound.then_some(Self(solution)).ok_or(Error::Solution)
    }
}

/// The radial kernel, `exp(-gamma |a - b|²)`.
pub fn kernel(gamma: f64, a: &[f64], b: &[f64]) -> f64 {
    (-gamma * squared(a, b)).exp()
}

/// Whether there is a row, and all rows are finite and equally long, but not empty.
pub fn is_table(rows: &[impl AsRef<[f64]>]) -> bool {
    let width = rows.first().map_or(0, |row| row.as_ref().len());
    let is_row = |row: &[f64]| row.len() == width && row.iter().all(|value| value.is_finite());
    width > 0 && rows.iter().all(|row| is_row(row.as_ref()))
}

fn squared(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

fn is_positive(value: f64) -> bool {
    value.is_finite() && value > 0.0
}

fn nodes(point: &[f64]) -> Vec<SvmNode> {
    let node = |(index, &value)| SvmNode { index, value };
    (1..).zip(point).map(node).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid() -> Vec<Example> {
        let point = |index| vec![f64::from(index % 7), f64::from(index / 7)].into();
        (0..49).map(point).collect()
    }

    fn trained() -> OneClass {
        OneClass::train(&grid(), 0.1, 0.02).unwrap()
    }

    #[test]
    fn the_middle_is_inside_and_what_is_far_or_broken_is_outside() {
        let svm = trained();
        assert!(svm.decision(&[3.0, 3.0]) > 0.0);
        for point in [
            &[3.0, 9.0][..],
            &[3.0, f64::NAN],
            &[f64::INFINITY, 3.0],
            &[3.0],
            &[],
        ] {
            assert!(svm.decision(point) < 0.0, "{point:?}");
            assert!(svm.distance(point) > 0.0, "{point:?}");
        }
    }

    #[test]
    fn the_distance_is_from_the_nearer_of_two_far_points_less_its_uncertainty() {
        let unsure = Example {
            point: vec![100.0],
            uncertainty: 5.0,
        };
        let svm = OneClass::train(&[vec![0.0].into(), unsure], 0.1, 0.2).unwrap();
        for (at, expected) in [(3.0, 9.0), (103.0, 4.0), (-1000.0, 1e6)] {
            assert!((svm.distance(&[at]) - expected).abs() < 0.01, "at {at}");
        }
    }

    #[test]
    fn broken_points_and_parameters_are_refused() {
        for points in [
            vec![],
            vec![vec![]],
            vec![vec![1.0], vec![1.0, 2.0]],
            vec![vec![f64::NAN]],
        ] {
            let points: Vec<_> = points.into_iter().map(Example::from).collect();
            assert_eq!(OneClass::train(&points, 0.1, 1.0), Err(Error::Points));
        }
        for (nu, gamma) in [(0.0, 1.0), (1.0, 1.0), (f64::NAN, 1.0), (0.1, 0.0)] {
            assert_eq!(OneClass::train(&grid(), nu, gamma), Err(Error::Parameters));
        }
    }

    #[test]
    fn a_stored_solution_is_checked_as_it_loads() {
        let text = toml::to_string(&trained()).unwrap();
        assert_eq!(toml::from_str::<OneClass>(&text).unwrap(), trained());
        for (good, bad) in [
            ("offset = ", "offset = -"),
            ("gamma = 0.02", "gamma = nan"),
            ("weights = [", "weights = [1.0, "),
            ("support = [[", "support = [[1.0, "),
        ] {
            assert!(toml::from_str::<OneClass>(&text.replace(good, bad)).is_err());
        }
    }
}
