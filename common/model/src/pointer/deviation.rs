//! How a movement differs from the owner's usual one.

use super::observation::GEOMETRY;

/// It has a value for each column in use.
#[derive(Clone, Debug)]
pub struct Deviation {
    pub values: Vec<Option<f64>>,
    /// Lower for a movement that is odd all over, as under a Student distribution.
    pub weight: f64,
    /// Its geometry, less the mean of the enrollment's.
    pub task: [f64; GEOMETRY],
}

impl Deviation {
    /// The weighted mean of each column; `None` for one that no movement has.
    pub fn mean<'a>(deviations: impl IntoIterator<Item = &'a Self>) -> Vec<Option<f64>> {
        let mut sums = Vec::new();
        for deviation in deviations {
            sums.resize(deviation.values.len(), (0.0, 0.0));
            for ((sum, total), value) in sums.iter_mut().zip(&deviation.values) {
                if let Some(value) = value {
                    *sum += deviation.weight * value;
                    *total += deviation.weight;
                }
            }
        }
        sums.iter()
            .map(|&(sum, total)| (total > 0.0).then(|| sum / total))
            .collect()
    }
}
