//! A one-class SVM in the owner's eigenspace, and the scale on which all owners' scores compare.
//!
//! The scale's constants were set together, by cross-validation over people, so that the same
//! share of strangers scores above zero on every set-up and at every length of attempt.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop};

use super::deviation::Deviation;
use super::eigenspace::Eigenspace;
use super::features::COLUMNS;
use super::observation::Observation;
use super::owner::{Origin, Owner};
use super::response::{Agreement, Response};
use super::series::mean;
use crate::movement::Movement;
use crate::svm::OneClass;

/// The length of attempt that the eigenspace and the SVM are made for.
const TYPICAL: usize = 16;
/// Attempts that are drawn from the enrollment's movements, for the SVM to learn from.
const RESAMPLES: usize = 48;
const NU: f64 = 0.3;
/// A wide kernel: a narrow one would give every far attempt the same score.
const GAMMA: f64 = 0.005;

/// The squared distance that scores zero, for 24 movements and an owner of usual looseness.
const RADIUS: f64 = 19.6;
/// The radius grows with the eigenspace's information: the usual amount, and the power.
const INFORMATION: (f64, f64) = (56.0, 0.8);
/// It grows with looseness by this power, but only so far: carelessness must not widen it.
const LOOSENESS: (f64, f64) = (1.05, 0.6);
/// It shrinks as an attempt grows longer, up to this length and by this power.
const LENGTH: (f64, f64) = (24.0, 0.45);
/// It grows by this share with click times, in which few strangers come close.
const CLICK_CREDIT: f64 = 0.38;
/// Click times with less variance than this are made by the device, and the same for everyone.
const MECHANICAL: f64 = 0.005;

/// The mean of many strangers can be anyone's, but their movements differ from each other.
/// Scatter along this many axes is compared with the enrollment's.
const LEADING: usize = 16;
/// Above this ratio it counts against the attempt, by this power. An owner's is about 1.5,
/// since the axes are chosen where the enrollment happened to be tight.
const UNEVEN: (f64, f64) = (1.7, 1.5);
/// The cost of each unit of shortfall in the response, and the most that it can gain, as logarithms.
const RESPONSE: (f64, f64) = (0.3, 0.15);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scorer {
    origin: Origin,
    response: Response,
    eigenspace: Eigenspace,
    svm: OneClass,
    scale: Scale,
}

/// What one movement says.
#[derive(Zeroize, ZeroizeOnDrop)]
pub struct Evidence {
    deviation: Deviation,
    leading: Vec<f64>,
    agreement: Agreement,
}

/// What one column adds to an attempt's distance.
pub struct Part {
    /// Its place in [`COLUMNS`].
    pub column: usize,
    /// Above zero if the attempt has more of it than the owner.
    pub distance: f64,
    pub weight: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
struct Scale {
    /// The SVM's distance at the owner's own mean.
    centre: f64,
    radius: f64,
    /// Each column's share of a stranger's distance, which an attempt without it forgoes.
    shares: Vec<f64>,
    /// Of the enrollment, along the leading axes.
    scatter: f64,
    /// How much of [`CLICK_CREDIT`] the enrollment can earn.
    clicks: f64,
}

impl Scorer {
    /// `None` if the arithmetic fails, which a sound population rules out.
    pub fn train(owner: Owner) -> Option<Self> {
        let chance = 1.0 / TYPICAL as f64 + 1.0 / owner.deviations.len() as f64;
        let noise = &owner.within * chance + &owner.drift;
        let eigenspace = Eigenspace::of(noise.clone(), &owner.strangers)?;
        let svm = OneClass::train(&resample(&owner, &eigenspace), NU, GAMMA).ok()?;
        let shares = eigenspace.expected_parts(&(noise + &owner.strangers));
        let weigh =
            |deviation: &Deviation| Evidence::of(deviation.clone(), &eigenspace, &owner.response);
        let enrolled: Vec<_> = owner.deviations.iter().map(weigh).collect();
        let scale = Scale {
            centre: distance(&svm, &vec![0.0; svm.dimension()]),
            radius: RADIUS
                * (eigenspace.information / INFORMATION.0).powf(INFORMATION.1)
                * owner.trimmed_looseness.min(LOOSENESS.0).powf(LOOSENESS.1),
            shares: shares.iter().map(|share| share / shares.sum()).collect(),
            scatter: scatter(&enrolled),
            clicks: clicks(&owner.origin, &enrolled, MECHANICAL),
        };
        let scorer = Self {
            origin: owner.origin,
            response: owner.response,
            eigenspace,
            svm,
            scale,
        };
        scorer.is_sound().then_some(scorer)
    }

    /// `None` for a movement that is not usable.
    pub fn weigh(&self, movement: &Movement) -> Option<Evidence> {
        let deviation = self.origin.deviation(&Observation::of(movement)?);
        Some(Evidence::of(deviation, &self.eigenspace, &self.response))
    }

    /// Ten times the logarithm of the squared distance that is allowed over the one that is found.
    /// Its floors use `clamp`, because `max` would turn a NaN into the best of scores.
    pub fn score(&self, attempt: &[Evidence]) -> f64 {
        let distances = distances(attempt);
        let point = self.eigenspace.project(&distances, usize::MAX);
        let found = (distance(&self.svm, &point) - self.scale.centre)
            .abs()
            .clamp(1.0, f64::INFINITY)
            * self.unevenness(attempt)
            * self.unresponsiveness(attempt);

        let shares = distances.iter().zip(&self.scale.shares);
        let shown: f64 = shares
            .filter_map(|(distance, share)| distance.map(|_| share))
            .sum();
        let clicks = clicks(&self.origin, attempt, 0.0).min(self.scale.clicks);
        let shortness = (LENGTH.0 / attempt.len() as f64).max(1.0).powf(LENGTH.1);
        let allowed =
            self.scale.radius * shown.min(1.0) * (1.0 + CLICK_CREDIT * clicks) * shortness;
        10.0 * (allowed / found).ln()
    }

    /// The factor on the distance for scatter beyond the owner's.
    pub fn unevenness(&self, attempt: &[Evidence]) -> f64 {
        (scatter(attempt) / self.scale.scatter / UNEVEN.0)
            .clamp(1.0, f64::INFINITY)
            .powf(UNEVEN.1)
    }

    /// The factor on the distance for another response to the targets than the owner's.
    pub fn unresponsiveness(&self, attempt: &[Evidence]) -> f64 {
        let made = attempt.iter().map(|one| (&one.deviation, &one.agreement));
        (RESPONSE.0 * self.response.shortfall(made))
            .clamp(-RESPONSE.1, f64::INFINITY)
            .exp()
    }

    pub fn parts(&self, attempt: &[Evidence]) -> Vec<Part> {
        let distances = distances(attempt);
        let weights = self.eigenspace.parts(&distances);
        let parts = self.origin.columns().zip(distances).zip(weights);
        let part = |((column, distance), weight): ((_, Option<f64>), _)| {
            Some(Part {
                column,
                distance: distance?,
                weight,
            })
        };
        parts.filter_map(part).collect()
    }

    /// Whether the parts fit together, and have numbers to measure by.
    pub fn is_sound(&self) -> bool {
        let (size, scale) = (self.origin.columns().len(), &self.scale);
        let units = [scale.centre, scale.radius, scale.scatter, scale.clicks];
        self.origin.is_sound()
            && self.response.is_sound(size)
            && self.eigenspace.has_size(size)
            && self.svm.dimension() == size
            && scale.shares.len() == size
            && units.iter().chain(&scale.shares).all(|n| n.is_finite())
    }
}

impl Evidence {
    fn of(deviation: Deviation, eigenspace: &Eigenspace, response: &Response) -> Self {
        Self {
            agreement: response.agreement(&deviation),
            leading: eigenspace.project(&deviation.values, LEADING),
            deviation,
        }
    }
}

/// Each attempt comes with its mirror image, or chance would pull the boundary off centre.
fn resample(owner: &Owner, eigenspace: &Eigenspace) -> Vec<Vec<f64>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let pair = |_| {
        let drawn = (0..TYPICAL).filter_map(|_| owner.deviations.choose(&mut rng));
        let point = eigenspace.project(&Deviation::mean(drawn), usize::MAX);
        [point.iter().map(|coordinate| -coordinate).collect(), point]
    };
    (0..RESAMPLES).flat_map(pair).collect()
}

fn distances(attempt: &[Evidence]) -> Vec<Option<f64>> {
    Deviation::mean(attempt.iter().map(|evidence| &evidence.deviation))
}

/// The SVM's decision value, bent back into the squared distance that a single kernel would give.
fn distance(svm: &OneClass, point: &[f64]) -> f64 {
    -(svm.decision(point) / svm.offset() + 1.0).max(1e-12).ln() / GAMMA
}

/// The movements' squared distance from their middle, along the leading axes. The mean is
/// geometric: an owner has a few odd movements, and a patchwork has nothing else.
fn scatter(attempt: &[Evidence]) -> f64 {
    let axes = attempt.first().map_or(0, |evidence| evidence.leading.len());
    let along = |axis: usize| mean(attempt.iter().map(|evidence| evidence.leading[axis]), 0.0);
    let middle: Vec<_> = (0..axes).map(along).collect();
    let squared = |evidence: &Evidence| -> f64 {
        let pairs = evidence.leading.iter().zip(&middle);
        pairs.map(|(one, middle)| (one - middle).powi(2)).sum()
    };
    let count = attempt.len().max(2) as f64;
    mean(attempt.iter().map(|one| squared(one).ln()), 0.0).exp() * count / (count - 1.0)
}

/// One if a quarter of the movements have each click time, with at least the variance `least`.
fn clicks(origin: &Origin, attempt: &[Evidence], least: f64) -> f64 {
    let worth = |column| {
        let used = origin.columns().position(|used| used == column)?;
        let times = attempt
            .iter()
            .filter_map(|evidence| evidence.deviation.values[used]);
        (variance(times.clone()) >= least)
            .then(|| 4.0 * times.count() as f64 / attempt.len() as f64)
    };
    let timed = (0..COLUMNS.len()).filter(|&column| COLUMNS[column].is_click());
    timed
        .map(|column| worth(column).unwrap_or(0.0))
        .fold(1.0, f64::min)
}

fn variance(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let middle = mean(values.clone(), 0.0);
    let count = values.clone().count().max(2) as f64;
    values.map(|value| (value - middle).powi(2)).sum::<f64>() / (count - 1.0)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::pointer::{FEATURES, Population};

    #[test]
    fn a_number_that_is_none_never_makes_a_sound_scorer_or_a_good_score() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut near_zero = || rng.random_range(-0.1..0.1);
        let observation = |_| Observation {
            features: FEATURES.iter().map(|_| Some(near_zero())).collect(),
            geometry: std::array::from_fn(|_| near_zero()),
        };
        let made: Vec<_> = (0..128).map(observation).collect();
        let mut scorer = Scorer::train(Owner::of(Population::shipped(), &made).unwrap()).unwrap();
        let weigh = |made| {
            let deviation = scorer.origin.deviation(made);
            Evidence::of(deviation, &scorer.eigenspace, &scorer.response)
        };
        let mut attempt: Vec<_> = made[..TYPICAL].iter().map(weigh).collect();
        assert!(scorer.score(&attempt) > 0.0);

        attempt[0].leading[0] = f64::NAN;
        assert!(scorer.score(&attempt).is_nan());
        scorer.scale.scatter = f64::NAN;
        assert!(!scorer.is_sound());
    }
}
