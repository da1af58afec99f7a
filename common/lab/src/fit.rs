//! Fitting population statistics on studies.

use mousedyn_model::movement::Movement;
use mousedyn_model::pointer::{
    COLUMNS, Centred, Curve, FEATURES, GEOMETRY, LEVELS, Observation, Population, positive,
};
use nalgebra::{DMatrix, DVector};

/// The shares of a normal distribution that lie below [`LEVELS`].
const SHARES: [f64; LEVELS.len()] = [
    0.0228, 0.0668, 0.1587, 0.3085, 0.5, 0.6915, 0.8413, 0.9332, 0.9772,
];
/// Keeps knots apart where many movements have one value, as those that never overshoot do.
const LEAST_KNOT_STEP: f64 = 1e-3;
const FEWEST_PEOPLE: usize = 3;
const FEWEST_MOVEMENTS: usize = 8;

/// A hundred people cannot fix a covariance of a hundred columns. These shares of each are
/// replaced by its own diagonal, and by the shape of the scatter within a sitting.
const SHRINK_WITHIN: f64 = 0.2;
const SHRINK_SITTING: (f64, f64) = (0.3, 0.15);
const SHRINK_BETWEEN: (f64, f64) = (0.0, 0.15);
/// A sitting also drifts in itself, between blocks of this many movements. That shows the
/// directions of drift many times for each person, and is added with this weight.
const BLOCK: usize = 22;
const BLOCK_WEIGHT: f64 = 0.15;
/// The variance of click times between sittings comes from a few people. Most keep theirs.
const CLICK_DRIFT: f64 = 0.3;

/// One person's movements at two times. Measuring them is the slow part, so folds share it.
#[derive(Clone, Debug)]
pub struct Sittings([Vec<Observation>; 2]);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "fitting needs studies of at least {FEWEST_PEOPLE} people, each with {FEWEST_MOVEMENTS} usable movements in both recordings"
)]
pub struct TooLittle;

/// One study's covariances.
struct Moments {
    within: DMatrix<f64>,
    blocks: DMatrix<f64>,
    sitting: DMatrix<f64>,
    between: DMatrix<f64>,
    /// Zero for the columns that the study lacks.
    weight: DMatrix<f64>,
}

impl Sittings {
    /// Takes the attempts of a person's `enroll.csv` and of their `probe.csv`.
    pub fn new(enroll: &[Vec<Movement>], probe: &[Vec<Movement>]) -> Self {
        Self([enroll, probe].map(|attempts| {
            attempts
                .iter()
                .flatten()
                .filter_map(Observation::of)
                .collect()
        }))
    }
}

/// Each study is a list of people on one kind of set-up; differences between studies count for nothing.
pub fn fit(studies: &[Vec<Sittings>]) -> Result<Population, TooLittle> {
    let is_whole = |person: &&Sittings| person.0.iter().all(|s| s.len() >= FEWEST_MOVEMENTS);
    let studies: Vec<Vec<_>> = studies
        .iter()
        .map(|study| study.iter().filter(is_whole).collect())
        .collect();
    if studies.is_empty() || studies.iter().any(|study| study.len() < FEWEST_PEOPLE) {
        return Err(TooLittle);
    }
    let people = studies.concat();
    let curves: Vec<_> = (0..FEATURES.len()).map(|j| curve(&people, j)).collect();
    let moments: Vec<_> = studies
        .iter()
        .map(|study| Moments::of(study, &curves))
        .collect();
    let weight: DMatrix<f64> = moments.iter().map(|study| &study.weight).sum();
    // Columns come from different studies, so a pooled matrix may not be a covariance as it is.
    let pooled = |part: fn(&Moments) -> &DMatrix<f64>, floor| {
        let parts = moments
            .iter()
            .map(|study| part(study).component_mul(&study.weight));
        positive(
            parts
                .sum::<DMatrix<f64>>()
                .zip_map(&weight, |sum, weight| sum / weight.max(1.0)),
            floor,
        )
    };
    let diagonal = |matrix: &DMatrix<f64>| DMatrix::from_diagonal(&matrix.diagonal());
    let within = pooled(|study| &study.within, 0.01);
    let within = diagonal(&within) * SHRINK_WITHIN + within * (1.0 - SHRINK_WITHIN);
    let inverse = within.clone().try_inverse().ok_or(TooLittle)?;
    let shrunk = |matrix: DMatrix<f64>, (own, shape): (f64, f64)| {
        let size = inverse.dot(&matrix) / COLUMNS.len() as f64;
        diagonal(&matrix) * own + &within * (shape * size) + matrix * (1.0 - own - shape)
    };
    let sitting = shrunk(pooled(|study| &study.sitting, 1e-4), SHRINK_SITTING)
        + pooled(|study| &study.blocks, 0.0) * BLOCK_WEIGHT;
    let steadiness = |j: usize| {
        if COLUMNS[j].is_click() {
            CLICK_DRIFT.sqrt()
        } else {
            1.0
        }
    };
    Ok(Population {
        curves,
        is_known: weight
            .diagonal()
            .iter()
            .map(|&weight| weight > 0.0)
            .collect(),
        sitting: sitting.map_with_location(|i, j, value| value * steadiness(i) * steadiness(j)),
        between: shrunk(pooled(|study| &study.between, 1e-4), SHRINK_BETWEEN),
        within,
    })
}

impl Moments {
    fn of(study: &[&Sittings], curves: &[Curve]) -> Self {
        let centre = |sitting: &Vec<Observation>| {
            Centred::of(
                &sitting
                    .iter()
                    .map(|o| Curve::normalise(curves, o))
                    .collect::<Vec<_>>(),
            )
        };
        let people: Vec<_> = study
            .iter()
            .map(|person| person.0.each_ref().map(centre))
            .collect();
        let sittings = people.as_flattened();
        let sum = |part: fn(&Centred) -> &DMatrix<f64>| -> DMatrix<f64> {
            sittings
                .iter()
                .map(|sitting| part(sitting).transpose() * part(sitting))
                .sum()
        };
        let pairs = sum(|sitting| &sitting.present);
        let within =
            sum(|sitting| &sitting.scatter).zip_map(&pairs, |sum, count| sum / count.max(1.0));

        let (mut blocks, mut freedom) = (&within * 0.0, 0.0);
        for sitting in sittings {
            let count = sitting.scatter.nrows() / BLOCK;
            if count > 1 {
                blocks += sitting.between_blocks(count) * count as f64;
                freedom += count as f64;
            }
        }

        // The means of short sittings would differ even if nobody drifted.
        let inverse = |sitting: &Centred| sitting.counts().map(|count| 1.0 / count.max(8.0));
        let chance = (sittings.iter().map(inverse).sum::<DVector<f64>>() / sittings.len() as f64)
            .map(f64::sqrt);
        let chance = within.map_with_location(|i, j, value| value * chance[i] * chance[j]);

        let table = |cell: fn(f64, f64) -> f64| {
            DMatrix::from_fn(people.len(), COLUMNS.len(), |person, j| {
                let [first, later] = &people[person];
                has(&people[person], j) * cell(first.mean[j], later.mean[j])
            })
        };
        let (present, drifts) = (table(|_, _| 1.0), table(|first, later| later - first));
        let (means, counts) = (table(f64::midpoint), present.row_sum());
        let middle = means
            .row_sum()
            .zip_map(&counts, |sum, count| sum / count.max(1.0));
        let apart = means.map_with_location(|i, j, mean| present[(i, j)] * (mean - middle[j]));
        let count = people.len() as f64;
        let is_had = |j: usize| f64::from(counts[j] >= count / 2.0);
        Self {
            blocks: blocks / f64::max(freedom, 1.0),
            sitting: drifts.tr_mul(&drifts) / (2.0 * count) - chance,
            between: apart.tr_mul(&apart) / (count - 1.0),
            // A large study knows more, but only of one kind of set-up.
            weight: within.map_with_location(|i, j, _| count.sqrt() * is_had(i) * is_had(j)),
            within,
        }
    }
}

/// One if both sittings have the column.
fn has(person: &[Centred; 2], column: usize) -> f64 {
    f64::from(
        person
            .iter()
            .all(|sitting| sitting.present.column(column).sum() > 0.0),
    )
}

/// Slopes are fitted within people, since who gets which targets differs between studies.
fn curve(people: &[&Sittings], feature: usize) -> Curve {
    let rows = |person: &Sittings| -> Vec<_> {
        person
            .0
            .iter()
            .flatten()
            .filter_map(|o| Some((o.features[feature]?, o.geometry)))
            .collect()
    };
    let (mut normal, mut moments) = (
        DMatrix::identity(GEOMETRY, GEOMETRY),
        DVector::zeros(GEOMETRY),
    );
    for rows in people
        .iter()
        .map(|person| rows(person))
        .filter(|rows| !rows.is_empty())
    {
        let geometry = DMatrix::from_fn(rows.len(), GEOMETRY, |i, j| rows[i].1[j]);
        let mean = geometry.row_mean();
        let centred = geometry.map_with_location(|_, j, value| value - mean[j]);
        normal += centred.tr_mul(&centred);
        moments += centred.tr_mul(&DVector::from_fn(rows.len(), |i, _| rows[i].0));
    }
    let slopes = normal
        .cholesky()
        .expect("the ridge makes it positive")
        .solve(&moments);
    let mut curve = Curve {
        slopes: std::array::from_fn(|j| slopes[j]),
        knots: LEVELS,
        tail: 1.0,
    };
    let all = people.iter().flat_map(|person| rows(person));
    let mut residuals: Vec<_> = all
        .map(|(value, geometry)| curve.residual(value, &geometry))
        .collect();
    residuals.sort_by(f64::total_cmp);
    if !residuals.is_empty() {
        let quantile = |k: usize| residuals[(SHARES[k] * residuals.len() as f64) as usize];
        curve.knots = std::array::from_fn(|k| quantile(k) + LEAST_KNOT_STEP * k as f64);
        curve.tail = 2.0 * DVector::from_vec(residuals).variance().sqrt() + LEAST_KNOT_STEP;
    }
    curve
}
