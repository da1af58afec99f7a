//! A simulated owner, whose template judges whatever a target manages to read.

use std::sync::LazyLock;

use mousedyn_lab::judgement::Judgement;
use mousedyn_lab::simulate::Person;
use mousedyn_model::journal::Journal;
use mousedyn_model::movement::Movement;
use mousedyn_model::template::{Strictness, Template};
use rand::SeedableRng;
use rand::rngs::StdRng;

pub static TEMPLATE: LazyLock<Template> = LazyLock::new(|| {
    let journal = Journal::new((0..4).map(|seed| attempt(seed, 16)).collect());
    Template::train(&journal).expect("a simulated person enrolls")
});

/// Movements by the owner of [`TEMPLATE`].
pub fn attempt(seed: u64, movements: usize) -> Vec<Movement> {
    Person::new(1).attempt(&mut StdRng::seed_from_u64(seed), movements)
}

/// Whatever was read, a score is a finite number, and nothing is accepted without one.
pub fn judge(template: &Template, attempt: &[Movement]) {
    let judgement = Judgement::of(
        template,
        &attempt.iter().cloned().collect(),
        Strictness::Lenient,
    );
    assert!(judgement.score.map_or(!judgement.accepted, f64::is_finite));
    template.explain(attempt);
}

/// Overwrites some bytes of a sound file, which random bytes would never come near.
pub fn damage(sound: &[u8], patches: &[(u32, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for (offset, patch) in patches {
        let rest = &mut bytes[*offset as usize % sound.len()..];
        rest.iter_mut()
            .zip(patch)
            .for_each(|(old, new)| *old = *new);
    }
    bytes
}
