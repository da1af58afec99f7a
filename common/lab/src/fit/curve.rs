//! Fitting the curve that makes one feature near normal.

use mousedyn_model::pointer::{Curve, LEVELS};
use nalgebra::DVector;

use super::Sittings;
use crate::slopes;

/// The shares of a normal distribution that lie below [`LEVELS`].
const SHARES: [f64; LEVELS.len()] = [
    0.0228, 0.0668, 0.1587, 0.3085, 0.5, 0.6915, 0.8413, 0.9332, 0.9772,
];
/// Keeps knots apart where many movements have one value, as those that never overshoot do.
const LEAST_KNOT_STEP: f64 = 1e-3;

/// Slopes are fitted within people, since who gets which targets differs between studies.
pub fn fit(people: &[&Sittings], feature: usize) -> Curve {
    let rows = |person: &Sittings| -> Vec<_> {
        (person.enroll.iter().chain(&person.probe))
            .filter_map(|o| Some((o.features[feature]?, o.geometry)))
            .collect()
    };
    let groups = people.iter().map(|person| rows(person));
    let (slopes, _) = slopes::within(groups.clone()).expect("the ridge makes it positive");
    let mut curve = Curve {
        slopes,
        knots: LEVELS,
        tail: 1.0,
    };
    let all = groups.flatten();
    let mut residuals: Vec<_> = all
        .map(|(value, geometry)| curve.residual(value, &geometry))
        .collect();
    residuals.sort_by(f64::total_cmp);
    if !residuals.is_empty() {
        let quantile = |k: usize| residuals[(SHARES[k] * residuals.len() as f64) as usize];
        curve.knots = std::array::from_fn(|k| quantile(k) + LEAST_KNOT_STEP * k as f64);
        curve.tail = 2.0 * DVector::from_vec(residuals).variance().sqrt() + LEAST_KNOT_STEP;
    }
    curve
}
