//! Who passes, and after how many movements.

use mousedyn_lab::fit::{Sittings, fit};
use mousedyn_model::journal::Journal;
use mousedyn_model::movement::{Movement, Point, Sample};
use mousedyn_model::pointer::{Population, is_usable};
use mousedyn_model::task::ROUND;
use mousedyn_model::template::{Strictness, Template};
use mousedyn_model::verifier::{FEWEST, MOST, Reason, Verdict, Verifier};

use crate::people::{accepted, attempts, enrollment, judge, samples, slow, template};

#[test]
fn simulated_owners_pass_and_simulated_strangers_do_not() {
    let (mut owners, mut strangers) = (0, 0);
    for owner in 1..=10 {
        let template = Template::from_toml(&template(owner).to_toml()).unwrap();
        owners += accepted(&template, &attempts(owner, 1, 10, MOST));
        for stranger in (1..=11).filter(|&stranger| stranger != owner) {
            strangers += accepted(&template, &attempts(stranger, 1, 1, MOST));
        }
    }
    assert!(owners >= 97, "{owners} of 100 owners passed");
    assert!(strangers <= 2, "{strangers} of 100 strangers passed");
}

#[test]
fn a_match_takes_eight_usable_movements_and_a_verdict_stands() {
    let template = template(1);
    let own = attempts(1, 1, 1, MOST).concat();
    let mut verifier = Verifier::new(&template, Strictness::Lenient, &[]);
    let mut unusable = own[0].clone();
    unusable.presses.clear();
    assert_eq!(verifier.add(unusable.into()), None);
    for movement in &own[..FEWEST - 1] {
        assert!(!verifier.could_match_next());
        assert_eq!(verifier.add(movement.clone().into()), None);
        assert_eq!(verifier.conclude(), Verdict::Mismatched(Reason::TooLittle));
    }
    assert!(verifier.could_match_next());
    let _ = verifier.add(own[FEWEST].clone().into());
    assert!(matches!(verifier.conclude(), Verdict::Matched(_)));

    let mut verifier = Verifier::new(&template, Strictness::Lenient, &[]);
    let stranger = attempts(2, 1, 1, MOST).concat();
    assert!(
        stranger
            .into_iter()
            .find_map(|made| verifier.add(made.into()))
            .is_some()
    );
    for movement in own {
        assert_eq!(
            verifier.add(movement.into()),
            Some(Verdict::Mismatched(Reason::Unlike))
        );
    }
}

#[test]
fn broken_movements_never_match() {
    let template = template(1);
    let faults: [fn(&mut Movement); 9] = [
        |m| m.path[3].at.x = f64::NAN,
        |m| m.path[3].at.y = f64::INFINITY,
        |m| m.path[3].at.y = 1e300,
        |m| m.path[3].time = f64::NAN,
        |m| m.releases[0].time = f64::INFINITY,
        |m| m.width = Some(0.0),
        |m| m.path.reverse(),
        |m| m.path.clear(),
        |m| m.presses.clear(),
    ];
    for (number, fault) in faults.into_iter().enumerate() {
        let mut attempt = attempts(1, 1, 1, MOST).concat();
        attempt.iter_mut().for_each(fault);
        assert!(!attempt.iter().any(is_usable), "fault {number}");
        let judgement = judge(&template, &attempt, Strictness::Lenient);
        assert_eq!((judgement.score, judgement.accepted), (None, false));
        assert!(template.explain(&attempt).differences.is_empty());
    }
    assert!(!judge(&template, &[], Strictness::Lenient).accepted);
}

#[test]
fn the_report_rate_and_the_place_on_the_screen_do_not_move_the_score() {
    let template = template(1);
    let score = |attempt: &[Movement]| {
        judge(&template, attempt, Strictness::Balanced)
            .score
            .unwrap()
    };
    for person in [1, 2] {
        let attempt = attempts(person, 1, 1, 24).concat();
        for hertz in [250.0, 1000.0, 8000.0] {
            let faster: Vec<_> = attempt
                .iter()
                .map(|made| reported_at(made, hertz))
                .collect();
            let change = score(&faster) - score(&attempt);
            assert!(change.abs() < 1.5, "{change} at {hertz} Hz");
        }
        let mut moved = attempt.clone();
        for movement in &mut moved {
            samples(movement).for_each(|sample| sample.at.x += 4096.0);
            movement
                .target
                .iter_mut()
                .for_each(|centre| centre.x += 4096.0);
        }
        assert!((score(&moved) - score(&attempt)).abs() < 1e-6);
    }
}

#[test]
fn an_attempt_pieced_together_from_strangers_fails() {
    for owner in 1..=10 {
        let pieced = |first: u64| {
            (first..first + 24)
                .flat_map(|person| attempts(person, 1, 1, 1).concat())
                .collect()
        };
        let pieced: Vec<_> = [100, 200, 300].map(pieced).into();
        assert_eq!(accepted(&template(owner), &pieced), 0);
    }
}

#[test]
fn what_either_side_lacks_is_left_out() {
    let bare = |mut attempts: Vec<Vec<Movement>>| {
        for movement in attempts.iter_mut().flatten() {
            movement.target = None;
            movement.releases.clear();
        }
        attempts
    };
    let lacking = Journal::new(bare(attempts(1, 0, 8, ROUND)));
    let lacking = Template::train(&lacking).unwrap();
    assert!(accepted(&lacking, &attempts(1, 1, 10, MOST)) >= 9);
    assert_eq!(accepted(&lacking, &attempts(2, 1, 10, MOST)), 0);
    assert_eq!(accepted(&template(1), &bare(attempts(2, 1, 10, MOST))), 0);

    let sitting = |person, seed| bare(attempts(person, seed, 3, ROUND));
    let study = (1..=4).map(|person| Sittings::new(&sitting(person, 0), &sitting(person, 1)));
    let population = Population::from_toml(&fit(&[study.collect()]).unwrap().to_toml()).unwrap();
    assert!(population.is_known.contains(&false));
    assert!(Template::train_with(&enrollment(1), Some(&population), None).is_ok());
}

#[test]
fn an_undecided_attempt_goes_on_to_the_most_movements_and_a_clear_one_stops_at_the_fewest() {
    let template = template(1);
    let length = |pace: f64| {
        let mut attempt = attempts(1, 1, 1, 2 * MOST).concat();
        attempt.iter_mut().for_each(|made| slow(made, pace));
        judge(&template, &attempt, Strictness::Balanced).movements
    };
    assert_eq!([length(1.0), length(2.5)], [FEWEST; 2]);
    let longest = (0..30).map(|step| length(1.1 + 0.01 * f64::from(step)));
    assert!((MOST - 4..=MOST).contains(&longest.max().unwrap()));
}

/// The same motion from a faster mouse, which also reports whole pixels, and only when they change.
fn reported_at(movement: &Movement, hertz: f64) -> Movement {
    let parts = (hertz / 125.0) as u32;
    let mut faster = movement.clone();
    faster.path.truncate(1);
    for pair in movement.path.windows(2) {
        for to_come in (0..parts)
            .rev()
            .map(|part| f64::from(part) / f64::from(parts))
        {
            let between = |from: f64, to: f64| (to + (from - to) * to_come).round();
            let at = Point::new(
                between(pair[0].at.x, pair[1].at.x),
                between(pair[0].at.y, pair[1].at.y),
            );
            if faster.path.last().is_some_and(|last| last.at != at) {
                faster.path.push(Sample {
                    time: pair[1].time - to_come / 125.0,
                    at,
                });
            }
        }
    }
    faster
}
