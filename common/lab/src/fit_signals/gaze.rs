//! Fitting how eyes differ, and calibrating the distance that follows from it.

use mousedyn_model::average::robust_mean;
use mousedyn_model::gaze::{
    Eyes, FEATURES, FEWEST_ENROLLED_LOOKS, GEOMETRY, Observation, Population, REACH, Spread,
};
use mousedyn_model::signals::Attempt;
use mousedyn_model::weights::Weights;
use nalgebra::{DMatrix, DVector};

use super::logistic::{Examples, round};
use crate::slopes;
use crate::study::Subject;

/// Calibration tries each person against statistics that were fitted without their fold.
const FOLDS: usize = 4;
/// The lengths of attempt that are tried.
const LENGTHS: [usize; 3] = [8, 16, 24];
/// Sixty people cannot fix these covariances. This share of each is replaced, half by its own
/// diagonal and half by the shape of the scatter within a sitting.
const SHRINK_DRIFT: f64 = 0.5;
const SHRINK_STRANGERS: f64 = 0.3;
const SHRINK_WITHIN: f64 = 0.05;
/// For a feature that no study has, such as the lead over a hand: its unit, and its variance
/// within a sitting, between sittings and between people. They give it little weight.
const ASSUMED: (f64, [f64; 3]) = (0.35, [0.75, 0.3, 0.6]);

type Sittings = [Vec<Observation>; 2];

pub fn fit(studies: &[Vec<Subject<Attempt>>]) -> Option<(Population, Weights)> {
    let sittings = |person: &Subject<Attempt>| [&person.enroll, &person.probe].map(|s| observe(s));
    let is_whole = |person: &Sittings| person.iter().all(|s| s.len() >= FEWEST_ENROLLED_LOOKS);
    let people: Vec<_> = studies
        .iter()
        .flatten()
        .map(sittings)
        .filter(is_whole)
        .collect();
    (people.len() >= 2 * FOLDS).then_some(())?;
    let mut examples = Examples::default();
    for fold in 0..FOLDS {
        let part = |is_tried: bool| -> Vec<_> {
            let chosen = people.iter().enumerate();
            let chosen = chosen.filter(|(index, _)| (index % FOLDS == fold) == is_tried);
            chosen.map(|(_, person)| person).collect()
        };
        try_people(&population(&part(false))?, &part(true), &mut examples)?;
    }
    let everyone: Vec<_> = people.iter().collect();
    Some((population(&everyone)?, examples.fit(1e-4)?))
}

fn observe(attempts: &[Attempt]) -> Vec<Observation> {
    let looks = attempts.iter().flat_map(|attempt| {
        let observe = |(index, look)| Observation::of(look, attempt.movements.get(index));
        attempt.looks.iter().enumerate().filter_map(observe)
    });
    looks.collect()
}

fn try_people(
    population: &Population,
    people: &[&Sittings],
    examples: &mut Examples,
) -> Option<()> {
    for (owner, [enrolled, _]) in people.iter().enumerate() {
        let eyes = Eyes::train(population, enrolled)?;
        let (mut own, mut foreign) = (Vec::new(), Vec::new());
        for (other, [_, later]) in people.iter().enumerate() {
            let looks: Vec<_> = later.iter().map(|look| eyes.deviation(look)).collect();
            let attempts = LENGTHS
                .iter()
                .flat_map(|&length| looks.chunks_exact(length));
            let side = if other == owner {
                &mut own
            } else {
                &mut foreign
            };
            side.extend(attempts.filter_map(|attempt| eyes.terms(attempt)));
        }
        examples.add(own, foreign, 1.0);
    }
    Some(())
}

fn population(people: &[&Sittings]) -> Option<Population> {
    let size = FEATURES.len();
    let sittings: Vec<_> = people.iter().copied().flatten().collect();
    let scales: Vec<_> = (0..size).map(|j| scale(&sittings, j)).collect();
    let (mut within, mut centres) = (DMatrix::zeros(size, size), Vec::new());
    for looks in &sittings {
        let value = |look: &Observation, j: usize| {
            let (slopes, unit) = scales[j].as_ref()?;
            Some(look.residual(j, slopes)? / unit)
        };
        let centre = DVector::from_fn(size, |j, _| {
            robust_mean(looks.iter().filter_map(|look| value(look, j)), REACH).unwrap_or(0.0)
        });
        let scatter = DMatrix::from_fn(looks.len(), size, |i, j| {
            value(&looks[i], j).map_or(0.0, |value| (value - centre[j]).clamp(-REACH, REACH))
        });
        within += scatter.tr_mul(&scatter) / (looks.len() * sittings.len()) as f64;
        centres.push(centre);
    }
    let count = people.len() as f64;
    let square = |apart: DVector<f64>| &apart * apart.transpose() / count;
    let middle = centres.iter().sum::<DVector<f64>>() / (2.0 * count);
    let drift = centres.chunks(2).map(|two| square(&two[0] - &two[1])).sum();
    let apart = |two: &[DVector<f64>]| square((&two[0] + &two[1]) / 2.0 - &middle) * 2.0;
    let strangers = centres.chunks(2).map(apart).sum();

    let diagonal = |matrix: &DMatrix<f64>| DMatrix::from_diagonal(&matrix.diagonal());
    let within = diagonal(&within) * SHRINK_WITHIN + within * (1.0 - SHRINK_WITHIN);
    let inverse = (&within + DMatrix::identity(size, size) * 1e-6).try_inverse()?;
    let shrunk = |matrix: DMatrix<f64>, share: f64| {
        let shape = &within * (inverse.dot(&matrix) / size as f64);
        (diagonal(&matrix) + shape) * (share / 2.0) + matrix * (1.0 - share)
    };
    let matrices = [
        within.clone(),
        shrunk(drift, SHRINK_DRIFT),
        shrunk(strangers, SHRINK_STRANGERS),
    ];
    let spread = |j: usize| {
        let [within, drift, strangers] = std::array::from_fn(|k| {
            let assumed = |i| {
                if i == j && scales[j].is_none() {
                    ASSUMED.1[k]
                } else {
                    0.0
                }
            };
            (0..=j)
                .map(|i| round(matrices[k][(j, i)] + assumed(i)))
                .collect()
        });
        let (slopes, unit) = scales[j].unwrap_or(([0.0; GEOMETRY], ASSUMED.0));
        Spread {
            name: FEATURES[j].name.to_owned(),
            slopes: slopes.map(round),
            unit: round(unit),
            within,
            drift,
            strangers,
        }
    };
    Some(Population((0..size).map(spread).collect()))
}

/// A feature's slopes, fitted within sittings, and the deviation that they leave.
fn scale(sittings: &[&Vec<Observation>], feature: usize) -> Option<([f64; GEOMETRY], f64)> {
    let row = |look: &Observation| Some((look.features[feature]?, look.geometry));
    let rows = |looks: &&Vec<_>| looks.iter().filter_map(row).collect();
    slopes::within(sittings.iter().map(rows)).filter(|&(_, unit)| unit > 1e-3)
}
