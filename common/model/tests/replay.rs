//! The check for replays, on simulated people.

use mousedyn_lab::forgery::Disguise;
use mousedyn_lab::simulate::Person;
use mousedyn_model::movement::{Click, Movement, Point, Sample};
use mousedyn_model::replay::{Fingerprint, Known};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::SeedableRng;
use rand::rngs::StdRng;

struct Owner {
    person: Person,
    rng: StdRng,
    enrolled: Vec<Movement>,
    known: Known,
}

impl Owner {
    fn new(seed: u64) -> Self {
        let (person, mut rng) = (Person::new(seed), StdRng::seed_from_u64(seed));
        let enrolled = person.attempt(&mut rng, 128);
        Self {
            person,
            rng,
            known: Known::of(&enrolled),
            enrolled,
        }
    }

    fn attempt(&mut self, movements: usize) -> Vec<Movement> {
        self.person.attempt(&mut self.rng, movements)
    }
}

fn fingerprints(movements: &[Movement]) -> Vec<Fingerprint> {
    movements.iter().filter_map(Fingerprint::of).collect()
}

#[test]
fn owners_pass_with_a_thousand_earlier_movements() {
    for seed in 0..20 {
        let mut owner = Owner::new(seed);
        let earlier = fingerprints(&owner.attempt(1000));
        for movements in [8, 8, 16, 24] {
            let attempt = owner.attempt(movements);
            assert!(!owner.known.is_replay(&attempt, &earlier), "{seed}");
        }
    }
}

#[test]
fn a_recorded_login_played_again_fails() {
    let mut owner = Owner::new(1);
    let login = owner.attempt(8);
    assert!(!owner.known.is_replay(&login, &[]));
    assert!(owner.known.is_replay(&login, &fingerprints(&login)));
}

#[test]
fn one_copy_among_fresh_movements_fails() {
    let mut owner = Owner::new(1);
    let fresh = owner.attempt(7);
    for copy in [&owner.enrolled[40], &fresh[2]] {
        let attempt = [&fresh[..], std::slice::from_ref(copy)].concat();
        assert!(owner.known.is_replay(&attempt, &[]));
    }
}

#[test]
fn stored_movements_fail_when_moved_resampled_or_stretched() {
    for seed in 0..10 {
        let mut owner = Owner::new(seed);
        for disguise in [Disguise::Moved, Disguise::Resampled, Disguise::Stretched] {
            let stored = owner.enrolled[..8].iter();
            let played: Vec<_> = stored.map(|m| disguise.apply(&mut owner.rng, m)).collect();
            assert!(owner.known.is_replay(&played, &[]), "{disguise:?}");
        }
    }
}

#[test]
fn jitter_does_not_hide_stored_movements() {
    for seed in 0..10 {
        let mut owner = Owner::new(seed);
        let stored = owner.enrolled[..24].iter();
        let played: Vec<_> = stored
            .map(|m| Disguise::All.apply(&mut owner.rng, m))
            .collect();
        assert!(owner.known.is_replay(&played, &[]), "{seed}");
    }
}

#[test]
fn known_movements_read_back_the_same_unless_damaged() {
    let known = Owner::new(1).known;
    let text = toml::to_string(&known).unwrap();
    assert_eq!(toml::from_str::<Known>(&text).unwrap(), known);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn place_direction_size_and_pace_leave_a_fingerprint_alone(
        seed: u64, shift in -1e3..1e3, angle in -3.2..3.2_f64, size in 0.9..4.0, pace in 0.8..1.25,
    ) {
        let made = Person::new(seed).attempt(&mut StdRng::seed_from_u64(seed), 1).remove(0);
        let mut copy = made.clone();
        let (cos, sin) = (size * angle.cos(), size * angle.sin());
        for Sample { time, at } in copy.path.iter_mut().chain(&mut copy.presses) {
            *time *= pace;
            *at = Point::new(shift + cos * at.x - sin * at.y, sin * at.x + cos * at.y);
        }
        let distance = Fingerprint::of(&made).unwrap().distance(&Fingerprint::of(&copy).unwrap());
        prop_assert!(distance <= 4, "{distance}");
    }

    #[test]
    fn a_copy_of_any_path_that_has_a_fingerprint_fails(
        rows in vec((number(0.1), number(900.0), number(900.0)), 1..12),
    ) {
        let mut time = 0.0;
        let sample = |(step, x, y)| { time += step; Sample { time, at: Point::new(x, y) } };
        let mut path: Vec<_> = rows.into_iter().map(sample).collect();
        let presses = path.split_off(path.len() - 1);
        let made = [Movement { click: Click::Single, target: None, width: None, path, presses, releases: vec![] }];
        let is_replay = Known::of(&made).is_replay(&made, &[]);
        prop_assert_eq!(is_replay, Fingerprint::of(&made[0]).is_some());
    }
}

/// Mostly ordinary, sometimes zero, huge, negative or no number at all.
fn number(usual: f64) -> impl Strategy<Value = f64> {
    prop_oneof![20 => 0.0..usual, 2 => Just(0.0), 1 => prop::num::f64::ANY]
}
