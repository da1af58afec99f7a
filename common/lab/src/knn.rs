//! Nearest neighbours by a weighted sum of three distances: key holds, button holds and the
//! lengths of movements. A published baseline for typing and clicking, which guards no login.

use serde::{Deserialize, Serialize};

use mousedyn_model::average::{mean, median};
use mousedyn_model::journal::Journal;
use mousedyn_model::keys::{Stroke, Typing};
use mousedyn_model::movement::Movement;
use mousedyn_model::signals::Attempt;

/// The published weights of key holds and button holds in milliseconds, and of lengths in pixels.
const WEIGHTS: [f64; 3] = [2.0, 0.4, 0.1];
/// The paper's k.
pub const NEIGHBOURS: usize = 3;
/// Samples that are kept, the latest.
const MOST_SAMPLES: usize = 256;
/// About as many numbers as a template's file can hold.
const MOST_VALUES: usize = 700_000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("this method needs more than {NEIGHBOURS} attempts with keys or clicks; record more")]
    TooFew,
    #[error("the attempts have too many keys and clicks for this method; train on less")]
    TooMany,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Knn {
    samples: Vec<Lists>,
    /// The paper only identifies. To verify, an attempt must be as near to its neighbours as the
    /// median enrolled sample is to its own.
    radius: f64,
}

/// What [`WEIGHTS`] weigh, each in the order in which it happened.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Lists([Vec<f64>; 3]);

impl Knn {
    pub fn train(journal: &Journal) -> Result<Self, Error> {
        let pointer = match journal.clicks() {
            [] => journal.rounds(),
            clicks => clicks,
        };
        let pointer: Vec<_> = pointer.iter().filter(|round| !round.is_empty()).collect();
        let typings = journal.typings();
        let count = typings.len().max(pointer.len());
        // A live enrollment has more typings than rounds, so the shorter list goes round again.
        let sample = |index: usize| {
            let typing = index.checked_rem(typings.len()).map(|at| &typings[at]);
            let round = index.checked_rem(pointer.len()).map(|at| &pointer[at][..]);
            Lists::of(typing, round.unwrap_or_default())
        };
        let latest = count.saturating_sub(MOST_SAMPLES)..count;
        let (mut samples, mut values) = (Vec::new(), 0);
        for sample in latest.map(sample) {
            values += sample.0.iter().map(Vec::len).sum::<usize>();
            if values > MOST_VALUES {
                return Err(Error::TooMany);
            }
            samples.push(sample);
        }
        // A sample's nearest is itself.
        let apart = |one| mean(nearest(&samples, one).get(1..=NEIGHBOURS)?.iter().copied());
        let radius = median(samples.iter().filter_map(apart)).ok_or(Error::TooFew)?;
        Ok(Self { samples, radius })
    }

    /// The distances of the [`NEIGHBOURS`] nearest samples. `None` if a signal is missing.
    fn neighbours(&self, attempt: &Attempt) -> Option<Vec<f64>> {
        let pointer = match &attempt.clicks[..] {
            [] => &attempt.movements,
            clicks => clicks,
        };
        let distances = nearest(&self.samples, &Lists::of(attempt.typing.as_ref(), pointer));
        Some(distances.get(..NEIGHBOURS)?.to_vec())
    }

    /// The score, which is the neighbours' mean distance negated, and whether it is near enough.
    pub fn judge(&self, attempt: &Attempt) -> Option<(f64, bool)> {
        let distance = mean(self.neighbours(attempt)?)?;
        Some((-distance, distance <= self.radius))
    }
}

/// For each person, how many of the attempt's nearest samples, among everyone's, are theirs.
pub fn votes(people: &[&Knn], attempt: &Attempt) -> Vec<usize> {
    let mut all = Vec::new();
    for (person, knn) in people.iter().enumerate() {
        let distances = knn.neighbours(attempt).into_iter().flatten();
        all.extend(distances.map(|distance| (distance, person)));
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut votes = vec![0; people.len()];
    for &(_, person) in all.iter().take(NEIGHBOURS) {
        votes[person] += 1;
    }
    votes
}

impl Lists {
    fn of(typing: Option<&Typing>, movements: &[Movement]) -> Self {
        let strokes = typing.map_or(&[][..], Typing::strokes).iter();
        let key_hold = |stroke: &Stroke| 1e3 * (stroke.up - stroke.down);
        let button_hold =
            |m: &Movement| Some(1e3 * (m.releases.first()?.time - m.presses.first()?.time));
        let length = |m: &Movement| Some(m.path.first()?.at.distance(m.presses.first()?.at));
        Self([
            strokes.map(key_hold).collect(),
            movements.iter().filter_map(button_hold).collect(),
            movements.iter().filter_map(length).collect(),
        ])
    }

    /// Over the lists that this sample has; `None` if the attempt lacks one of them.
    fn distance(&self, attempt: &Self) -> Option<f64> {
        let (mut sum, mut weights) = (0.0, 0.0);
        for ((own, other), weight) in self.0.iter().zip(&attempt.0).zip(WEIGHTS) {
            if !own.is_empty() {
                sum += weight * mean(own.iter().zip(other).map(|(a, b)| (a - b).abs()))?;
                weights += weight;
            }
        }
        Some(sum / weights).filter(|distance| distance.is_finite())
    }
}

fn nearest(samples: &[Lists], to: &Lists) -> Vec<f64> {
    let mut distances: Vec<_> = samples.iter().filter_map(|one| one.distance(to)).collect();
    distances.sort_by(f64::total_cmp);
    distances
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distance_is_the_weighted_mean_of_three_mean_differences() {
        let sample = Lists([vec![100.0, 80.0], vec![90.0], vec![300.0, 50.0]]);
        let attempt = Lists([vec![110.0, 60.0, 999.0], vec![120.0], vec![200.0, 50.0]]);
        let expected = (2.0 * 15.0 + 0.4 * 30.0 + 0.1 * 50.0) / 2.5;
        assert!((sample.distance(&attempt).unwrap() - expected).abs() < 1e-9);
        let untyped = Lists([vec![], vec![90.0], vec![300.0]]);
        assert_eq!(sample.distance(&untyped), None);
    }
}
