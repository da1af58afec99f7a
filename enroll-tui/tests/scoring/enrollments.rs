//! What a short, slow or careless enrollment leads to.

use mousedyn_model::journal::Journal;
use mousedyn_model::task::ROUND;
use mousedyn_model::template::{Template, TrainError};
use mousedyn_model::verifier::MOST;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::people::{accepted, attempts, enrollment, slow};

#[test]
fn three_rounds_are_enough_for_a_demonstration_and_one_is_not() {
    let train = |rounds| Template::train(&Journal::new(attempts(1, 0, rounds, ROUND)));
    let template = train(3).unwrap();
    assert!(accepted(&template, &attempts(1, 1, 10, MOST)) >= 9);
    assert_eq!(accepted(&template, &attempts(2, 1, 10, MOST)), 0);
    assert_eq!(train(1), Err(TrainError::TooFew(ROUND)));
    assert_eq!(train(0), Err(TrainError::TooFew(0)));
}

#[test]
fn slow_opening_rounds_are_left_out() {
    assert_eq!(enrollment(1).quality().skipped_rounds, 0);
    let mut rounds = attempts(1, 0, 8, ROUND);
    rounds[..2]
        .iter_mut()
        .flatten()
        .for_each(|made| slow(made, 1.6));
    let practised = Journal::new(rounds[2..].to_vec()).quality();
    let quality = Journal::new(rounds).quality();
    assert_eq!(
        (quality.skipped_rounds, quality.looseness),
        (2, practised.looseness)
    );
    assert!(quality.is_enough() && quality.grade() == "good");
}

#[test]
fn a_careless_enrollment_admits_few_and_a_wild_one_is_refused() {
    let mut rng = StdRng::seed_from_u64(1);
    let mut rounds = attempts(1, 0, 8, ROUND);
    for movement in rounds.iter_mut().flatten() {
        slow(movement, 2_f64.powf(rng.random_range(-1.5..1.5)));
    }
    let careless = Template::train(&Journal::new(rounds.clone())).unwrap();
    let strangers: Vec<_> = (2..42)
        .flat_map(|person| attempts(person, 1, 1, MOST))
        .collect();
    assert!(accepted(&careless, &strangers) <= 4);

    for movement in rounds.iter_mut().flatten().step_by(2) {
        slow(movement, 2_f64.powf(rng.random_range(-1.0..1.0)));
        for sample in &mut movement.path {
            sample.at.x += rng.random_range(-80.0..80.0);
            sample.at.y += rng.random_range(-80.0..80.0);
        }
        for release in &mut movement.releases {
            release.at.x += rng.random_range(-80.0..80.0);
        }
    }
    let wild = Journal::new(rounds);
    assert!(!wild.quality().is_enough());
    assert_eq!(
        Template::train(&wild),
        Err(TrainError::TooLoose),
        "{:?}",
        wild.quality()
    );
}

#[test]
fn an_uneven_pace_at_enrollment_is_graded_loose_and_leaves_little_room_for_another_pace() {
    let mut admitted = 0;
    for owner in 1..=5 {
        let mut rng = StdRng::seed_from_u64(owner);
        let mut rounds = attempts(owner, 0, 8, ROUND);
        for movement in rounds.iter_mut().flatten() {
            slow(movement, 2_f64.powf(rng.random_range(-1.0..1.0)));
        }
        let rounds = Journal::new(rounds);
        let quality = rounds.quality();
        assert!(quality.looseness < 1.2 && !quality.is_enough() && quality.grade() == "loose");
        let uneven = Template::train(&rounds).unwrap();
        let mut later = attempts(owner, 1, 10, MOST);
        assert!(accepted(&uneven, &later) >= 9);
        later.iter_mut().flatten().for_each(|made| slow(made, 1.6));
        admitted += accepted(&uneven, &later);
    }
    assert!(admitted <= 10, "{admitted} of 50");
}
