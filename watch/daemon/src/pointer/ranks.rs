//! Values as ranks among known ones. An odd task then moves a mean no further than another hand
//! does, and small differences count where the known values crowd.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::features::{self, COUNT};
use super::slice::Slice;

/// How widely these scatter is a habit too, so each has a second column: its squared rank.
const SCATTERED: [&str; 8] = [
    "click hold",
    "rest before a click",
    "rest after a click",
    "first step after a click",
    "stroke time",
    "top speed",
    "starting speed",
    "time to top speed",
];
pub const COLUMNS: usize = COUNT + SCATTERED.len();

/// For each feature, its known levels in order, each with the share of values up to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ranks(Vec<Vec<(i16, f32)>>);

/// A slice as a count and a sum for each column.
#[derive(Clone)]
pub struct RankSums {
    pub weight: f64,
    pub totals: Vec<(f64, f64)>,
}

impl Ranks {
    pub fn of<'a>(slices: impl Iterator<Item = &'a Slice> + Clone) -> Self {
        let shares = |feature| {
            let mut counts = BTreeMap::new();
            for level in slices.clone().flat_map(|slice| slice.levels(feature)) {
                *counts.entry(level).or_insert(0.0) += 1.0;
            }
            let (all, mut so_far) = (counts.values().sum::<f64>(), 0.0);
            let share = |(level, count)| {
                so_far += count;
                (level, (so_far / all) as f32)
            };
            counts.into_iter().map(share).collect()
        };
        Self((0..COUNT).map(shares).collect())
    }

    pub fn sums(&self, slices: &[Slice]) -> Vec<RankSums> {
        let scattered = (0..COUNT).filter(|&feature| SCATTERED.contains(&features::name(feature)));
        let columns: Vec<_> = ((0..COUNT).map(|feature| (feature, 1)))
            .chain(scattered.map(|feature| (feature, 2)))
            .collect();
        let sum = |slice: &Slice| RankSums {
            weight: slice.weight(),
            totals: (columns.iter())
                .map(|&(feature, power)| self.total(slice, feature, power))
                .collect(),
        };
        slices.iter().map(sum).collect()
    }

    /// Scaled so that a run of like clicks is not many witnesses.
    fn total(&self, slice: &Slice, feature: usize, power: i32) -> (f64, f64) {
        let levels = slice.levels(feature);
        let count = levels.len() as f64;
        let scale = (slice.weight() / count.max(1.0)).sqrt();
        let ranks = levels.map(|level| self.rank(feature, level).powi(power));
        (count * scale, ranks.sum::<f64>() * scale)
    }

    /// From -1 to 1.
    fn rank(&self, feature: usize, level: i16) -> f64 {
        let known = self.0.get(feature).map_or(&[][..], Vec::as_slice);
        let next = known.partition_point(|&(other, _)| other < level);
        let below = known[..next].last().map_or(0.0, |&(_, share)| share);
        let same = known.get(next).filter(|&&(other, _)| other == level);
        f64::from(below + same.map_or(below, |&(_, share)| share)) - 1.0
    }
}

/// In the order of the columns.
pub fn names() -> impl Iterator<Item = String> {
    let names = || (0..COUNT).map(features::name);
    let scattered = names().filter(|name| SCATTERED.contains(name));
    (names().map(String::from)).chain(scattered.map(|name| format!("scatter of {name}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scattered_name_is_a_feature() {
        assert_eq!(names().count(), COLUMNS);
    }

    #[test]
    fn a_level_that_is_shared_takes_the_middle_of_its_ranks() {
        let ranks = Ranks(vec![vec![(0, 0.5), (10, 0.75), (20, 1.0)]]);
        let found = [-5, 0, 5, 10, 20, 99].map(|level| ranks.rank(0, level));
        assert_eq!(found, [-1.0, -0.5, 0.0, 0.25, 0.75, 1.0]);
    }
}
