//! Which of a journal's movements the scorer learns from.

use crate::movement::Movement;
use crate::pointer::{FEATURES, Observation, Owner, Population};

/// Usable movements that training needs.
pub const FEWEST_ENROLLED: usize = 24;

/// An opening round that took this many times as long as the later ones was still practice.
const PRACTICE: f64 = 1.2;

pub struct Lessons {
    pub skipped_rounds: usize,
    pub movements: usize,
    /// `None` if there are too few movements.
    pub owner: Option<Owner>,
}

impl Lessons {
    pub fn of(rounds: &[Vec<Movement>], logins: &[Vec<Movement>], population: &Population) -> Self {
        let observe = |attempts: &[Vec<Movement>]| -> Vec<Vec<_>> {
            let observe = |made: &Vec<_>| made.iter().filter_map(Observation::of).collect();
            attempts.iter().map(observe).collect()
        };
        let rounds = observe(rounds);
        let skipped_rounds = practice(&rounds, population);
        let kept = rounds[skipped_rounds..].concat();
        let is_enough = kept.len() >= FEWEST_ENROLLED;
        let mut owner = is_enough.then(|| Owner::of(population, &kept)).flatten();
        if let Some(owner) = &mut owner {
            owner.origin.follow(&observe(logins));
        }
        Self {
            skipped_rounds,
            movements: kept.len(),
            owner,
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
