//! The simulated people, and what their templates make of attempts.

use mousedyn_lab::judgement::Judgement;
use mousedyn_lab::simulate::Person;
use mousedyn_model::journal::Journal;
use mousedyn_model::movement::{Movement, Sample};
use mousedyn_model::task::ROUND;
use mousedyn_model::template::{Strictness, Template};
use rand::SeedableRng;
use rand::rngs::StdRng;

pub fn attempts(person: u64, seed: u64, count: usize, length: usize) -> Vec<Vec<Movement>> {
    let mut rng = StdRng::seed_from_u64(1000 * person + seed);
    let attempt = |_| Person::new(person).attempt(&mut rng, length);
    (0..count).map(attempt).collect()
}

pub fn enrollment(person: u64) -> Journal {
    Journal::new(attempts(person, 0, 8, ROUND))
}

pub fn template(person: u64) -> Template {
    Template::train(&enrollment(person)).unwrap()
}

pub fn judge(template: &Template, attempt: &[Movement], strictness: Strictness) -> Judgement {
    Judgement::of(template, &attempt.iter().cloned().collect(), strictness)
}

pub fn accepted(template: &Template, attempts: &[Vec<Movement>]) -> usize {
    let is_accepted = |attempt: &&Vec<_>| judge(template, attempt, Strictness::Balanced).accepted;
    attempts.iter().filter(is_accepted).count()
}

pub fn samples(movement: &mut Movement) -> impl Iterator<Item = &mut Sample> {
    [
        &mut movement.path,
        &mut movement.presses,
        &mut movement.releases,
    ]
    .into_iter()
    .flatten()
}

pub fn slow(movement: &mut Movement, factor: f64) {
    samples(movement).for_each(|sample| sample.time *= factor);
}
