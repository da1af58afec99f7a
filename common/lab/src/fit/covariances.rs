//! The covariances within a sitting, between sittings and between people.

use mousedyn_model::pointer::{
    COLUMNS, Centred, Curve, DIRECTION, Observation, Population, Scale, positive,
};
use nalgebra::{DMatrix, DVector};

use super::{Sittings, TooLittle};

/// A hundred people cannot fix a covariance of a hundred columns. These shares are replaced by
/// its own diagonal, and by the shape of the scatter within a sitting.
const TOWARD_DIAGONAL: f64 = 0.3;
const TOWARD_WITHIN: f64 = 0.15;
/// A sitting also drifts in itself, between blocks of this many movements. That shows the
/// directions of drift many times for each person, and is added with this weight.
const BLOCK: usize = 22;
const BLOCK_WEIGHT: f64 = 0.15;
/// The variance of click times between sittings comes from a few people. Most keep theirs.
const CLICK_DRIFT: f64 = 0.3;
/// Nor can they fix how much each column's slopes differ. This share is replaced by the mean of all.
const TOWARD_MEAN_HABIT: f64 = 0.3;

/// What one person adds to the covariances. It is summed once, since many folds use it.
pub struct Person<'a> {
    pub sittings: &'a Sittings,
    centred: [Centred; 2],
    /// In each sitting, on the terms of the direction.
    slopes: [DMatrix<f64>; 2],
    /// The sums of products of two columns, and how many movements have both.
    products: DMatrix<f64>,
    pairs: DMatrix<f64>,
    /// The sums of products of the blocks' means, and how many blocks there are.
    blocks: DMatrix<f64>,
    block_count: usize,
}

/// One study's covariances.
struct Moments {
    within: DMatrix<f64>,
    blocks: DMatrix<f64>,
    sitting: DMatrix<f64>,
    between: DMatrix<f64>,
    habit: DVector<f64>,
    /// Zero for the columns that the study lacks.
    weight: DMatrix<f64>,
}

impl<'a> Person<'a> {
    pub fn of(sittings: &'a Sittings, curves: &[Curve]) -> Self {
        let centre = |sitting: &Vec<Observation>| {
            let rows = sitting.iter().map(|o| Curve::normalise(curves, o));
            Centred::of(&rows.collect::<Vec<_>>())
        };
        let centred = [&sittings.enroll, &sittings.probe].map(centre);
        let slopes = |centred: &Centred, made: &[Observation]| {
            let all = centred.slopes(|row| made[row].geometry);
            all.expect("an observation is finite")
                .rows_range(DIRECTION)
                .into_owned()
        };
        let sum = |part: fn(&Centred) -> &DMatrix<f64>| -> DMatrix<f64> {
            let square = |sitting| part(sitting).transpose() * part(sitting);
            centred.iter().map(square).sum()
        };
        let (mut blocks, mut block_count) = (DMatrix::zeros(COLUMNS.len(), COLUMNS.len()), 0);
        for sitting in &centred {
            let count = sitting.scatter.nrows() / BLOCK;
            if count > 1 {
                blocks += sitting.between_blocks(count) * count as f64;
                block_count += count;
            }
        }
        Self {
            sittings,
            slopes: [
                slopes(&centred[0], &sittings.enroll),
                slopes(&centred[1], &sittings.probe),
            ],
            products: sum(|sitting| &sitting.scatter),
            pairs: sum(|sitting| &sitting.present),
            blocks,
            block_count,
            centred,
        }
    }
}

pub fn population(
    studies: &[Vec<&Person>],
    curves: &[Curve],
    scale: Scale,
) -> Result<Population, TooLittle> {
    let moments: Vec<_> = studies.iter().map(|study| Moments::of(study)).collect();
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
    let within = diagonal(&within) * TOWARD_DIAGONAL + within * (1.0 - TOWARD_DIAGONAL);
    let inverse = within.clone().try_inverse().ok_or(TooLittle)?;
    let shrunk = |matrix: DMatrix<f64>, own: f64| {
        let size = inverse.dot(&matrix) / COLUMNS.len() as f64;
        diagonal(&matrix) * own
            + &within * (TOWARD_WITHIN * size)
            + matrix * (1.0 - own - TOWARD_WITHIN)
    };
    let sitting = shrunk(pooled(|study| &study.sitting, 1e-4), TOWARD_DIAGONAL)
        + pooled(|study| &study.blocks, 0.0) * BLOCK_WEIGHT;
    let steadiness = |j: usize| {
        if COLUMNS[j].is_click() {
            CLICK_DRIFT.sqrt()
        } else {
            1.0
        }
    };
    let habits = moments
        .iter()
        .map(|study| study.habit.component_mul(&study.weight.diagonal()));
    let habit = (habits.sum::<DVector<f64>>()).zip_map(&weight.diagonal(), |sum, weight| {
        sum.max(0.0) / weight.max(1.0)
    });
    Ok(Population {
        habit: (&habit * (1.0 - TOWARD_MEAN_HABIT)).add_scalar(TOWARD_MEAN_HABIT * habit.mean()),
        curves: curves.to_vec(),
        scale,
        is_known: weight
            .diagonal()
            .iter()
            .map(|&weight| weight > 0.0)
            .collect(),
        sitting: sitting.map_with_location(|i, j, value| value * steadiness(i) * steadiness(j)),
        between: shrunk(pooled(|study| &study.between, 1e-4), 0.0),
        within,
    })
}

impl Moments {
    fn of(study: &[&Person]) -> Self {
        let sum = |part: for<'p> fn(&'p Person) -> &'p DMatrix<f64>| -> DMatrix<f64> {
            study.iter().map(|person| part(person)).sum()
        };
        let pairs = sum(|person| &person.pairs);
        let within = sum(|person| &person.products).zip_map(&pairs, |sum, n| sum / n.max(1.0));
        let block_count: usize = study.iter().map(|person| person.block_count).sum();
        let people: Vec<_> = study.iter().map(|person| &person.centred).collect();
        let sittings: Vec<_> = people.iter().copied().flatten().collect();

        // The means of short sittings would differ even if nobody drifted.
        let inverse = |sitting: &&Centred| sitting.counts().map(|count| 1.0 / count.max(8.0));
        let chance = (sittings.iter().map(inverse).sum::<DVector<f64>>() / sittings.len() as f64)
            .map(f64::sqrt);
        let chance = within.map_with_location(|i, j, value| value * chance[i] * chance[j]);

        let table = |cell: fn(f64, f64) -> f64| {
            DMatrix::from_fn(people.len(), COLUMNS.len(), |person, j| {
                let [first, later] = people[person];
                has(people[person], j) * cell(first.mean[j], later.mean[j])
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
            blocks: sum(|person| &person.blocks) / block_count.max(1) as f64,
            sitting: drifts.tr_mul(&drifts) / (2.0 * count) - chance,
            between: apart.tr_mul(&apart) / (count - 1.0),
            habit: habit(study),
            // A large study knows more, but only of one kind of set-up.
            weight: within.map_with_location(|i, j, _| count.sqrt() * is_had(i) * is_had(j)),
            within,
        }
    }
}

/// What people's slopes in one sitting have in common with those in the other, which chance has not.
fn habit(study: &[&Person]) -> DVector<f64> {
    let count = study.len() as f64;
    let [first, later] = [0, 1].map(|sitting| {
        let slopes = study.iter().map(move |person| &person.slopes[sitting]);
        let middle = slopes.clone().sum::<DMatrix<f64>>() / count;
        slopes.map(move |own| own - &middle)
    });
    let products = first.zip(later).map(|(a, b)| a.component_mul(&b));
    products.sum::<DMatrix<f64>>().row_mean_tr() / (count - 1.0)
}

/// One if both sittings have the column.
fn has(person: &[Centred; 2], column: usize) -> f64 {
    f64::from(
        person
            .iter()
            .all(|sitting| sitting.present.column(column).sum() > 0.0),
    )
}
