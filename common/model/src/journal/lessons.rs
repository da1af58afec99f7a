//! Which of a journal's movements the scorer learns from.

use super::sitting::Sitting;
use crate::movement::Movement;
use crate::pointer::{FEATURES, Later, Observation, Owner, Population};
use crate::task::FEWEST;

/// Usable movements that training needs.
pub const FEWEST_ENROLLED: usize = 24;

/// An opening round that took this many times as long as the later ones was still practice.
const PRACTICE: f64 = 1.2;

pub struct Lessons {
    pub skipped_rounds: usize,
    pub movements: usize,
    /// `None` if there are too few movements.
    pub owner: Option<Owner>,
    pub later: Vec<Later>,
}

impl Lessons {
    pub fn of(rounds: &[Vec<Movement>], sittings: &[Sitting], population: &Population) -> Self {
        let observe = |made: &Vec<_>| made.iter().filter_map(Observation::of).collect();
        let rounds: Vec<Vec<_>> = rounds.iter().map(observe).collect();
        let skipped_rounds = practice(&rounds, population);
        let kept = rounds[skipped_rounds..].concat();
        let later = sittings.iter().map(|sitting| Later {
            observations: observe(&sitting.movements),
            speed: sitting.speed,
            is_taught: sitting.is_taught(),
        });
        // What is usable can change between releases.
        let later: Vec<_> = later
            .filter(|later| later.observations.len() >= FEWEST)
            .collect();
        let taught = later.iter().filter(|later| later.is_taught);
        let taught: Vec<_> = taught.map(|later| &later.observations[..]).collect();
        let owner = (kept.len() >= FEWEST_ENROLLED).then(|| Owner::of(population, &kept, &taught));
        Self {
            skipped_rounds,
            movements: kept.len(),
            owner: owner.flatten(),
            later,
        }
    }
}

/// How many opening rounds to leave out: at most a third.
fn practice(rounds: &[Vec<Observation>], population: &Population) -> usize {
    let Some(usual) = pace(&rounds[rounds.len() / 2..], population) else {
        return 0;
    };
    let is_practice = |&round: &usize| {
        let left: usize = rounds[round + 1..].iter().map(Vec::len).sum();
        let is_slow = |pace: f64| pace - usual > PRACTICE.ln();
        left >= FEWEST_ENROLLED && pace(&rounds[round..=round], population).is_none_or(is_slow)
    };
    (0..rounds.len() / 3).take_while(is_practice).count()
}

/// The median logarithm of the movements' durations, apart from how far their targets were.
fn pace(rounds: &[Vec<Observation>], population: &Population) -> Option<f64> {
    let duration = FEATURES
        .iter()
        .position(|feature| feature.name == "duration")?;
    let residual = |o: &Observation| {
        Some(population.curves[duration].residual(o.features[duration]?, &o.geometry))
    };
    let mut paces: Vec<_> = rounds.iter().flatten().filter_map(residual).collect();
    paces.sort_by(f64::total_cmp);
    paces.get(paces.len() / 2).copied()
}
