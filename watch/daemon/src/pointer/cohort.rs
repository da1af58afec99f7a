//! Other people on the same machine, as a second opinion.

use serde::{Deserialize, Serialize};

use super::ranks::Ranks;
use super::slice::Slice;
use super::spread::{Mean, Scatter, Spread};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cohort {
    /// Ranks and spread are pooled, so that distances to different people compare.
    ranks: Ranks,
    spread: Spread,
    owner: Mean,
    others: Vec<Mean>,
}

impl Cohort {
    /// Takes people of at least [`super::Owner::LEAST_SLICES`] each. `None` without others.
    pub fn fit(owner: &[Slice], others: &[Vec<Slice>]) -> Option<Self> {
        if others.is_empty() {
            return None;
        }
        let people = others.iter().map(Vec::as_slice).chain([owner]);
        let ranks = Ranks::of(people.clone().flatten());
        let (mut means, scatters): (Vec<_>, Vec<_>) = people
            .map(|slices| {
                let sums = ranks.sums(slices);
                let mean = Mean::of(&sums);
                let scatter = Scatter::of(&sums, &mean);
                (mean, scatter)
            })
            .unzip();
        Some(Self {
            ranks,
            owner: means.pop()?,
            others: means,
            spread: Scatter::pooled(&scatters).spread()?,
        })
    }

    /// Above zero if the owner is nearer than everyone else. It tends to zero for someone far
    /// from them all, so it cannot let in a stranger whom the owner's own distance refuses widely.
    pub fn score(&self, slices: &[Slice]) -> f64 {
        let sums = self.ranks.sums(slices);
        let distance = |mean: &Mean| self.spread.place(&mean.deviation(&sums)).distance();
        let nearest = self.others.iter().map(distance).fold(f64::MAX, f64::min);
        nearest - distance(&self.owner)
    }
}
