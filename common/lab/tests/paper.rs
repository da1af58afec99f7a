//! The paper's method from outside, on simulated people.

use mousedyn_lab::paper::{Error, Paper};
use mousedyn_lab::simulate::Person;
use mousedyn_model::movement::{Movement, Point};
use mousedyn_model::task::ROUND;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

fn rounds(person: u64, seed: u64, count: usize) -> Vec<Vec<Movement>> {
    let (person, mut rng) = (Person::new(person), StdRng::seed_from_u64(seed));
    let round = |_| person.attempt(&mut rng, ROUND);
    (0..count).map(round).collect()
}

fn trained() -> Paper {
    Paper::train(&rounds(1, 1, 12)).unwrap()
}

#[test]
fn the_cross_validated_threshold_admits_most_of_the_owners_later_rounds() {
    let paper = Paper::train(&rounds(1, 1, 30)).unwrap();
    let judged = rounds(1, 2, 50)
        .into_iter()
        .map(|r| paper.judge(&r).unwrap());
    let (scores, verdicts): (Vec<_>, Vec<_>) = judged.unzip();
    let accepted = verdicts.iter().filter(|&&accepted| accepted).count();
    assert!((40..50).contains(&accepted), "{accepted}");
    assert_eq!(scores.iter().filter(|&&s| s >= 0.0).count(), accepted);
}

#[test]
fn neither_the_order_nor_later_movements_change_the_score() {
    let (paper, mut attempt) = (trained(), rounds(1, 2, 1).concat());
    let (score, _) = paper.judge(&attempt).unwrap();
    attempt.reverse();
    attempt.extend(rounds(2, 3, 1).concat());
    assert_eq!(paper.judge(&attempt).unwrap().0, score);
}

#[test]
fn an_attempt_that_lacks_a_step_or_a_number_has_no_score() {
    let (paper, mut attempt) = (trained(), rounds(1, 2, 1).concat());
    assert_eq!(paper.judge(&[]), None);
    assert_eq!(paper.judge(&attempt[1..]), None);
    attempt[3]
        .path
        .iter_mut()
        .skip(1)
        .for_each(|sample| sample.at.x = f64::NAN);
    assert_eq!(paper.judge(&attempt), None);
}

#[test]
fn fixed_targets_are_one_task_wherever_the_movements_start() {
    let mut enrollment = rounds(1, 1, 6);
    for round in &mut enrollment {
        for (step, movement) in (0..).zip(round) {
            movement.target = Some(Point::new(50.0 * f64::from(step), 100.0));
            movement.click = mousedyn_model::movement::Click::Single;
        }
    }
    enrollment[0].pop();
    let paper = Paper::train(&enrollment).unwrap();
    assert!(paper.judge(&enrollment[1]).is_some());
    assert_eq!(paper.judge(&enrollment[0]), None);
}

#[test]
fn rounds_of_no_one_task_are_refused() {
    let mut rng = StdRng::seed_from_u64(1);
    let mut enrollment = rounds(1, 1, 6);
    assert_eq!(Paper::train(&[]), Err(Error::NotOneTask(0)));
    assert_eq!(Paper::train(&enrollment[..3]), Err(Error::NotOneTask(3)));
    let copies = |count| Paper::train(&vec![enrollment[0].clone(); count]);
    assert_eq!(copies(5), Err(Error::NoVariation));
    assert_eq!(copies(201), Err(Error::TooManyRounds(201)));
    let mut slow = enrollment[0].clone();
    for movement in &mut slow {
        movement
            .presses
            .iter_mut()
            .for_each(|press| press.time += 6.0);
    }
    assert_eq!(Paper::train(&vec![slow; 200]), Err(Error::TooMuchWork));
    for movement in enrollment.iter_mut().flatten() {
        movement.target = Some(Point::new(rng.random_range(0.0..1280.0), 300.0));
    }
    assert_eq!(Paper::train(&enrollment), Err(Error::NotOneTask(1)));
    enrollment
        .iter_mut()
        .flatten()
        .for_each(|movement| movement.target = None);
    assert_eq!(Paper::train(&enrollment), Err(Error::NotOneTask(0)));
}

#[test]
fn a_stored_template_is_checked_as_it_loads() {
    let paper = trained();
    let text = toml::to_string(&paper).unwrap();
    assert!(toml::from_str::<Paper>(&text).unwrap() == paper);
    for (good, bad) in [
        ("threshold = ", "threshold = -1e9 #"),
        ("threshold = ", "threshold = nan #"),
        ("holistic = [", "holistic = [1.0, "),
        ("procedural = [[", "procedural = [[inf, "),
        ("deviations = [", "deviations = [-"),
        ("means = [", "means = [1.0, "),
        ("axes = [[", "axes = [[1.0, "),
    ] {
        assert!(
            toml::from_str::<Paper>(&text.replace(good, bad)).is_err(),
            "{bad}"
        );
    }
}
