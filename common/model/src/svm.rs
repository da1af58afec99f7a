//! The one-class SVM with a radial kernel. libsvm-rs solves it; only the solution is kept.

use libsvm_rs::train::svm_train;
use libsvm_rs::{KernelType, SvmNode, SvmParameter, SvmProblem, SvmType};
use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop};

/// A boundary around the points that it was trained on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Solution")]
pub struct OneClass(Solution);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the SVM needs at least one point, all of one dimension and finite")]
    Points,
    #[error("the SVM needs nu between 0 and 1, and gamma above 0")]
    Parameters,
    #[error("the SVM needs a weight for each support vector, and weights and offset above 0")]
    Solution,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
#[serde(deny_unknown_fields)]
struct Solution {
    gamma: f64,
    offset: f64,
    weights: Vec<f64>,
    support: Vec<Vec<f64>>,
}

impl OneClass {
    /// Leaves about the share `nu` of the points outside. The kernel is `exp(-gamma |a - b|²)`.
    pub fn train(points: &[Vec<f64>], nu: f64, gamma: f64) -> Result<Self, Error> {
        if !is_table(points) {
            return Err(Error::Points);
        }
        if !(is_positive(nu) && nu < 1.0 && is_positive(gamma)) {
            return Err(Error::Parameters);
        }
        let mut problem = SvmProblem {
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
        let mut model = svm_train(&problem, &parameters);
        let values = |nodes: &Vec<SvmNode>| nodes.iter().map(|node| node.value).collect();
        let solution = Solution {
            gamma,
            offset: model.rho[0],
            support: model.sv.iter().map(values).collect(),
            weights: model.sv_coef.swap_remove(0),
        };
        let copies = problem.instances.iter_mut().chain(&mut model.sv);
        copies.flatten().for_each(|node| node.value.zeroize());
        Self::try_from(solution)
    }

    /// libsvm's decision value: above zero inside the boundary, down to `-offset()` far outside.
    ///
    /// A point that is not finite, or of another dimension, counts as infinitely far.
    pub fn decision(&self, point: &[f64]) -> f64 {
        let Self(solution) = self;
        if point.len() != self.dimension() || !point.iter().all(|value| value.is_finite()) {
            return -solution.offset;
        }
        let terms = solution.support.iter().zip(&solution.weights);
        let nearness = terms.map(|(vector, weight)| weight * kernel(solution.gamma, vector, point));
        nearness.sum::<f64>() - solution.offset
    }

    /// What libsvm calls rho: the weighted sum of kernels on the boundary. Above zero.
    pub fn offset(&self) -> f64 {
        self.0.offset
    }

    pub fn dimension(&self) -> usize {
        self.0.support[0].len()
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
        is_sound.then(|| Self(solution)).ok_or(Error::Solution)
    }
}

/// The radial kernel, `exp(-gamma |a - b|²)`.
pub fn kernel(gamma: f64, a: &[f64], b: &[f64]) -> f64 {
    let squared: f64 = a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum();
    (-gamma * squared).exp()
}

/// Whether there is a row, and all rows are finite and equally long, but not empty.
pub fn is_table(rows: &[Vec<f64>]) -> bool {
    let width = rows.first().map_or(0, Vec::len);
    let is_row = |row: &Vec<f64>| row.len() == width && row.iter().all(|value| value.is_finite());
    width > 0 && rows.iter().all(is_row)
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

    fn grid() -> Vec<Vec<f64>> {
        let point = |index| vec![f64::from(index % 7), f64::from(index / 7)];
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
