//! A one-class SVM that is trained on the owner's sittings, in the owner's eigenspace.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::deviation::Deviation;
use super::eigenspace::Eigenspace;
use super::evenness::Evenness;
use super::observation::Observation;
use super::origin::Origin;
use super::owner::Owner;
use super::population::Population;
use super::response::{Agreement, Response, shortfall};
use super::scale::{Scale, Terms, earliness};
use super::ways::{self, Noise, PlacedSitting, Ways};
use crate::device::Speed;
use crate::svm::OneClass;
use crate::task::{FEWEST, MOST};

/// The lengths of attempt and of enrollment that the eigenspace is made for.
const TYPICAL_ATTEMPT: f64 = 16.0;
const TYPICAL_ENROLLMENT: f64 = 128.0;
/// The drift to allow for: this many times the population's, and this share of the enrollment's own.
const USUAL_DRIFT: f64 = 2.5;
const OWN_DRIFT: f64 = 0.3;
/// What being a stranger adds, as a multiple of the covariance between people.
const STRANGERS: f64 = 3.0;
/// Nearly every sitting lies inside the boundary, so that a rare one is not outvoted.
const NU: f64 = 0.1;
/// The kernel is about as wide as a sitting's drift, so the space between two ways stays outside.
const GAMMA: f64 = 0.2;
/// Each way of working gives strangers another place to come near. The allowed distance shrinks by
/// this power of their number.
const CROWDING: f64 = 0.3;
/// Each later sitting counts as this share of a way, since it widens the one that it lies in.
const SITTING_SHARE: f64 = 0.1;
/// The room follows this power of what the owner's own scatter makes of it. A steady hand drifts as
/// far as others do, and more would let strangers in on a steady set-up.
const OWN_ROOM: f64 = 0.25;
/// A short attempt's mean lies farther off by chance, and more so for a hand that scatters. This
/// share of that is taken off its distance. All of it would let a stranger's luck count in full.
const FORGIVEN: f64 = 0.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scorer {
    origin: Origin,
    eigenspace: Eigenspace,
    svm: OneClass,
    /// One for each column in use. An attempt that lacks the column forgoes it.
    allowances: Vec<Allowance>,
    response: Response,
    evenness: Evenness,
    scale: Scale,
}

/// One column's part in two squared distances.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Allowance {
    /// In that at which strangers are expected.
    room: f64,
    /// In that of one movement of the owner's.
    scatter: f64,
}

/// A sitting after the enrollment.
pub struct Later {
    pub observations: Vec<Observation>,
    pub speed: Option<Speed>,
    /// Whether more than a match vouched for it.
    pub is_taught: bool,
}

/// What one movement says.
#[derive(Clone)]
pub struct Evidence {
    deviation: Deviation,
    /// Along the axes of [`Evenness`].
    leading: Vec<f64>,
    agreement: Agreement,
}

/// What one column adds to an attempt's distance from the enrollment.
pub struct Contribution {
    /// Its place in [`COLUMNS`](super::COLUMNS).
    pub column: usize,
    /// Above zero if the attempt has more of it than the owner.
    pub distance: f64,
    pub weight: f64,
}

impl Scorer {
    /// `None` if the arithmetic fails, which a sound population rules out.
    pub fn train(population: &Population, owner: Owner, later: &[Later]) -> Option<Self> {
        let origin = &owner.origin;
        let parts: Vec<_> = owner.parts().map(Deviation::mean).collect();
        let drift = origin.select(&population.sitting) * USUAL_DRIFT + spread(&parts) * OWN_DRIFT;
        let chance = 1.0 / TYPICAL_ATTEMPT + 1.0 / owner.enrolled.len() as f64;
        let noise = &owner.within * chance + &drift;
        let between = origin.select(&population.between);
        let strangers = &between * STRANGERS;
        let eigenspace = Eigenspace::of(noise.clone(), &strangers)?;

        let made: Vec<_> = later.iter().map(|one| one.deviations(origin)).collect();
        let sittings = later.iter().zip(made.iter().map(Vec::as_slice));
        let places = (sittings.clone()).map(|(one, made)| one.place(made, &eigenspace));
        let scatter = eigenspace.expected_parts(&owner.within);
        let own = Noise {
            scatter: scatter.sum(),
            drift: eigenspace.expected_parts(&drift).sum(),
        };
        let Ways {
            mut examples,
            founded,
        } = ways::group(&places.collect::<Vec<_>>(), own);
        let crowd = (1 + founded) as f64 + SITTING_SHARE * examples.len() as f64;
        examples.extend(parts.iter().map(|part| eigenspace.project(part).into()));

        let shares = eigenspace.expected_parts(&(noise + strangers));
        let room = room(population, origin, shares.sum())? / crowd.powf(CROWDING);
        let unit = room / shares.sum();
        let allowance = |(share, &scatter): (&f64, _)| Allowance {
            room: share * unit,
            scatter,
        };
        let within = origin.select(&population.within);
        let taught = sittings.filter_map(|(one, made)| one.is_taught.then_some(made));
        let scorer = Self {
            svm: OneClass::train(&examples, NU, GAMMA).ok()?,
            allowances: shares.iter().zip(&scatter).map(allowance).collect(),
            evenness: Evenness::of(within, &between, taught.chain([&owner.enrolled[..]]))?,
            origin: owner.origin,
            response: owner.response,
            eigenspace,
            scale: population.scale,
        };
        scorer.is_sound().then_some(scorer)
    }

    pub fn weigh(&self, observation: &Observation) -> Evidence {
        let deviation = self.origin.deviation(observation);
        Evidence {
            agreement: self.response.agreement(&deviation),
            leading: self.evenness.point(&deviation),
            deviation,
        }
    }

    pub fn scale(&self) -> &Scale {
        &self.scale
    }

    pub fn score(&self, attempt: &[Evidence]) -> f64 {
        self.scale.score(&self.terms(attempt))
    }

    pub fn terms(&self, attempt: &[Evidence]) -> Terms {
        let distances = distances(attempt);
        let shown = distances.iter().zip(&self.allowances);
        let shown = shown.filter_map(|(distance, allowance)| distance.map(|_| allowance));
        let add = |(room, scatter), one: &Allowance| (room + one.room, scatter + one.scatter);
        let (room, scatter) = shown.fold((0.0, 0.0), add);
        let chance = scatter * (1.0 / attempt.len().clamp(FEWEST, MOST) as f64 - 1.0 / MOST as f64);
        let found = self.svm.distance(&self.eigenspace.project(&distances)) - FORGIVEN * chance;
        Terms {
            // Unlike `max`, `clamp` does not turn a NaN into the best of scores.
            closeness: 10.0 * (room / found.clamp(1.0, f64::INFINITY)).ln(),
            earliness: earliness(attempt.len()),
            shortfall: shortfall(attempt.iter().map(|one| &one.agreement)),
            unevenness: self.evenness.excess(attempt.iter().map(|one| &one.leading)),
        }
    }

    pub fn parts(&self, attempt: &[Evidence]) -> Vec<Contribution> {
        let distances = distances(attempt);
        let weights = self.eigenspace.parts(&distances);
        let parts = self.origin.columns().zip(distances).zip(weights);
        let part = |((column, distance), weight): ((_, Option<f64>), _)| {
            Some(Contribution {
                column,
                distance: distance?,
                weight,
            })
        };
        parts.filter_map(part).collect()
    }

    /// Whether the parts fit together, and have numbers to measure by.
    pub fn is_sound(&self) -> bool {
        let size = self.origin.columns().len();
        self.origin.is_sound()
            && self.eigenspace.has_size(size, size)
            && self.svm.dimension() == size
            && self.allowances.len() == size
            && (self.allowances.iter()).all(|one| (one.room + one.scatter).is_finite())
            && self.response.is_sound(size)
            && self.evenness.is_sound(size)
            && self.scale.is_sound()
    }
}

impl Later {
    fn deviations(&self, origin: &Origin) -> Vec<Deviation> {
        let made = self.observations.iter();
        made.map(|one| origin.deviation(one)).collect()
    }

    fn place(&self, made: &[Deviation], eigenspace: &Eigenspace) -> PlacedSitting {
        PlacedSitting {
            at: DVector::from_vec(eigenspace.project(&Deviation::mean(made))),
            movements: made.len(),
            speed: self.speed,
            is_taught: self.is_taught,
        }
    }
}

fn distances(attempt: &[Evidence]) -> Vec<Option<f64>> {
    Deviation::mean(attempt.iter().map(|evidence| &evidence.deviation))
}

/// The covariance of two or more means about the origin.
fn spread(means: &[Vec<Option<f64>>]) -> DMatrix<f64> {
    let cell = |i: usize, j: usize| means[i][j].unwrap_or(0.0);
    let table = DMatrix::from_fn(means.len(), means[0].len(), cell);
    table.tr_mul(&table) / (means.len() - 1) as f64
}

/// How far off strangers are expected, as a share of that for a usual owner who has every column.
///
/// A set-up that shows fewer columns, or a hand that scatters more, brings strangers nearer. `own`
/// is their squared distance by the owner's own scatter, which counts by [`OWN_ROOM`].
fn room(population: &Population, origin: &Origin, own: f64) -> Option<f64> {
    let chance = 1.0 / TYPICAL_ATTEMPT + 1.0 / TYPICAL_ENROLLMENT;
    let noise = &population.within * chance + &population.sitting * USUAL_DRIFT;
    let usual = |columns: Vec<usize>| {
        let select = |all: &DMatrix<f64>| all.select_rows(&columns).select_columns(&columns);
        let ratios = select(&noise).cholesky()?.inverse();
        Some(ratios.dot(&select(&population.between)) * STRANGERS)
    };
    let known = (0..noise.nrows()).filter(|&column| population.is_known[column]);
    let shown = usual(origin.columns().collect())?;
    Some(shown * (own / shown).powf(OWN_ROOM) / usual(known.collect())?)
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::pointer::FEATURES;

    #[test]
    fn a_number_that_is_none_never_makes_a_sound_scorer_or_a_good_score() {
        let mut rng = StdRng::seed_from_u64(0);
        let mut near_zero = || rng.random_range(-0.1..0.1);
        let observation = |_| Observation {
            features: FEATURES.iter().map(|_| Some(near_zero())).collect(),
            geometry: std::array::from_fn(|_| near_zero()),
        };
        let made: Vec<_> = (0..128).map(observation).collect();
        let population = Population::shipped();
        let owner = Owner::of(population, &made, &[]).unwrap();
        let mut scorer = Scorer::train(population, owner, &[]).unwrap();
        let mut attempt: Vec<_> = made[..16].iter().map(|one| scorer.weigh(one)).collect();
        assert!(scorer.score(&attempt) > 0.0);

        attempt[0].leading[0] = f64::NAN;
        assert!(scorer.score(&attempt).is_nan());
        scorer.scale.level = f64::NAN;
        assert!(!scorer.is_sound());
    }
}
