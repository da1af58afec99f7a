//! One person's way of pointing. Origin, directions and unit are all their own.

use serde::{Deserialize, Serialize};

use super::ranks::{self, RankSums, Ranks};
use super::slice::Slice;
use super::spread::{Deviation, Mean, STRETCH, Scatter, Spread};
use crate::opinion::Opinion;

/// How much further than the owner's usual distance is as likely a stranger, as a logarithm.
const MARGIN: f64 = 0.35;
/// People have several ways of working, so new work is compared with the stretches most like it.
const NEIGHBOURS: usize = 12;
const MOST_STRETCHES: usize = 400;
/// The usual distance is measured on each of so many parts of the work, by a fit on the others.
/// Work that was fitted looks nearer than new work will, and the more so the less there is.
const FOLDS: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Owner {
    ranks: Ranks,
    fit: Fit,
    /// The median distance of the owner's own work.
    usual: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fit {
    mean: Mean,
    spread: Spread,
    stretches: Vec<Vec<f64>>,
    units: Vec<f64>,
}

impl Owner {
    pub const LEAST_SLICES: usize = 2 * STRETCH;

    pub fn fit(slices: &[Slice]) -> Option<Self> {
        if slices.len() < Self::LEAST_SLICES {
            return None;
        }
        let ranks = Ranks::of(slices.iter());
        let sums = ranks.sums(slices);
        let mut distances = Vec::new();
        for fold in 0..FOLDS {
            let [start, end] = [fold, fold + 1].map(|edge| edge * sums.len() / FOLDS);
            let fit = Fit::of(&[&sums[..start], &sums[end..]].concat())?;
            let unseen = sums[start..end].chunks_exact(STRETCH / 2);
            distances.extend(unseen.map(|work| fit.distance(&fit.mean.deviation(work))));
        }
        distances.sort_by(f64::total_cmp);
        Some(Self {
            ranks,
            fit: Fit::of(&sums)?,
            usual: Some(distances[distances.len() / 2]).filter(|usual| usual.is_finite())?,
        })
    }

    /// There is a departure for each column.
    pub fn judge(&self, slices: &[Slice]) -> Opinion {
        let deviation = self.fit.mean.deviation(&self.ranks.sums(slices));
        let off = deviation.by.iter().zip(&self.fit.units);
        Opinion {
            score: MARGIN + self.usual - self.fit.distance(&deviation),
            departures: ranks::names()
                .zip(off.map(|(by, unit)| by / unit))
                .collect(),
        }
    }
}

impl Fit {
    fn of(sums: &[RankSums]) -> Option<Self> {
        let mean = Mean::of(sums);
        let scatter = Scatter::of(sums, &mean);
        let spread = scatter.spread()?;
        let step = (sums.len() / MOST_STRETCHES).max(STRETCH / 2);
        let place = |stretch| spread.place(&mean.deviation(stretch)).at;
        Some(Self {
            stretches: sums.windows(STRETCH).step_by(step).map(place).collect(),
            units: scatter.units(),
            mean,
            spread,
        })
    }

    fn distance(&self, deviation: &Deviation) -> f64 {
        let place = self.spread.place(deviation);
        place.seen_from(&self.stretches, NEIGHBOURS).distance()
    }
}
