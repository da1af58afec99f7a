//! Fitting population statistics on studies, and with them the scale and the stopping rule.

mod covariances;
mod curve;
mod scale;
mod sittings;
mod trials;

use mousedyn_model::pointer::{Curve, FEATURES, Population, Scale};
use mousedyn_model::task::FEWEST;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

use self::covariances::{Person, population};
use self::sittings::FEWEST_PEOPLE;
pub use self::sittings::{Sittings, TooLittle};
use self::trials::Trials;

/// The scale is fitted on groups of people, each judged by the statistics of the other groups.
const FOLDS: usize = 3;
/// Only people of one group meet as owner and stranger, so the groups are drawn several times.
const DRAWS: u64 = 3;
/// A smaller study has no two people in each group.
pub const FEWEST_FOR_SCALE: usize = 2 * FOLDS;

/// Each study is a list of people on one kind of set-up; differences between studies count for nothing.
///
/// Unless a study has [`FEWEST_FOR_SCALE`] people, the scale is the shipped one.
pub fn fit(studies: &[Vec<Sittings>]) -> Result<Population, TooLittle> {
    let is_whole = |person: &&Sittings| person.enroll.len().min(person.probe.len()) >= FEWEST;
    let studies: Vec<Vec<_>> = studies
        .iter()
        .map(|study| study.iter().filter(is_whole).collect())
        .collect();
    if studies.is_empty() || studies.iter().any(|study| study.len() < FEWEST_PEOPLE) {
        return Err(TooLittle);
    }
    let everyone = studies.concat();
    let curves: Vec<_> = (0..FEATURES.len())
        .map(|feature| curve::fit(&everyone, feature))
        .collect();
    let measure = |study: &Vec<_>| study.iter().map(|&one| Person::of(one, &curves)).collect();
    let studies: Vec<Vec<_>> = studies.iter().map(measure).collect();
    let scale = cross_validated_scale(&studies, &curves)?;
    let studies: Vec<_> = studies.iter().map(Vec::from_iter).collect();
    population(&studies, &curves, scale)
}

/// Statistics flatter the people whom they were fitted on, which would set the level too high.
fn cross_validated_scale(studies: &[Vec<Person>], curves: &[Curve]) -> Result<Scale, TooLittle> {
    let mut trials: Vec<_> = studies.iter().map(|_| Trials::default()).collect();
    let mut rng = StdRng::seed_from_u64(0);
    for (draw, fold) in (0..DRAWS).flat_map(|draw| (0..FOLDS).map(move |fold| (draw, fold))) {
        let split = |study| split(study, draw, fold);
        let (inside, outside): (Vec<_>, Vec<_>) =
            studies.iter().map(Vec::as_slice).map(split).unzip();
        // The trials' terms do not depend on the scale. The shipped one does not load after a
        // change to the features, which is when a fit is needed.
        let population = population(&outside, curves, scale::START)?;
        for (trials, people) in trials.iter_mut().zip(inside) {
            let people: Vec<_> = people.iter().map(|person| person.sittings).collect();
            trials.add(&mut rng, &population, &people);
        }
    }
    trials.retain(|study| !study.owners.is_empty());
    Ok(if trials.is_empty() {
        Population::shipped().scale
    } else {
        scale::fit(&trials)
    })
}

/// The people of one group, and the rest. Two studies of the same people are split alike.
fn split<T>(study: &[T], draw: u64, fold: usize) -> (Vec<&T>, Vec<&T>) {
    let mut rest = Vec::from_iter(study);
    if study.len() < FEWEST_FOR_SCALE {
        return (Vec::new(), rest);
    }
    rest.shuffle(&mut StdRng::seed_from_u64(draw));
    let edge = |fold: usize| fold * study.len() / FOLDS;
    (rest.drain(edge(fold)..edge(fold + 1)).collect(), rest)
}
