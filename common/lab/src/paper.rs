//! The method of Shen et al., "User Authentication Through Mouse Dynamics" (2013): a baseline.
//!
//! A whole round is one sample. Its distances to a reference round go through kernel PCA into a
//! one-class SVM. The paper leaves two things open: the PCA's kernel, which here is the SVM's,
//! and the false rejection rate that sets the threshold, which here is the SVM's `nu`.

mod features;
pub mod kernel_pca;
mod route;
pub mod warping;

use serde::{Deserialize, Serialize};

use self::features::{Features, mean_and_deviation};
use self::kernel_pca::KernelPca;
use self::route::Route;
use mousedyn_model::movement::Movement;
use mousedyn_model::svm::OneClass;

const NU: f64 = 0.06;
const GAMMA: f64 = 0.004;
/// The share of the variance that the eigenspace keeps.
const VARIANCE: f64 = 0.95;
const FOLDS: usize = 10;
/// One is held out, one is the reference, and an eigenspace needs two more.
const FEWEST_ROUNDS: usize = 4;
/// Every pair of rounds is compared. The paper enrolled with 75.
const MOST_ROUNDS: usize = 200;
/// Warping compares each point of a curve with each of the other. This many comparisons take about
/// half a minute, and are 25 times what the paper's enrollment needs.
const MOST_COMPARISONS: u64 = 10_000_000_000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "the paper's method needs at least {FEWEST_ROUNDS} whole rounds of one task (the same \
         steps to known targets, in any order), and found {0}; use the default method"
    )]
    NotOneTask(usize),
    #[error("the paper's method takes at most {MOST_ROUNDS} rounds, and found {0}")]
    TooManyRounds(usize),
    #[error("the rounds are too many and too slow for the paper's method; train on fewer")]
    TooMuchWork,
    #[error("the rounds are copies of each other; record each one anew")]
    NoVariation,
    #[error("the parts of the template do not fit together")]
    Damaged,
}

/// One person's template under the paper's method.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Paper(Unchecked);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unchecked {
    threshold: f64,
    route: Route,
    reference: Features,
    classifier: Classifier,
}

/// From the distances to the reference round to the SVM's decision value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Classifier {
    scale: Standardizer,
    eigenspace: KernelPca,
    svm: OneClass,
}

/// The mean and standard deviation of each distance, over all pairs of training rounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Standardizer {
    means: Vec<f64>,
    deviations: Vec<f64>,
}

/// The distances between every two rounds. Warping is dear, so all folds share them.
struct Pairs(Vec<Vec<Vec<f64>>>);

impl Paper {
    /// Like the paper, it takes only faultless rounds: those in which every step was made.
    pub fn train(rounds: &[Vec<Movement>]) -> Result<Self, Error> {
        if rounds.len() > MOST_ROUNDS {
            return Err(Error::TooManyRounds(rounds.len()));
        }
        let route = Route::of(rounds).ok_or(Error::NotOneTask(0))?;
        let whole = rounds.iter().filter_map(|round| route.arrange(round));
        let mut samples: Vec<_> = whole.map(|round| Features::of(&round)).collect();
        if samples.len() < FEWEST_ROUNDS {
            return Err(Error::NotOneTask(samples.len()));
        }
        if Pairs::comparisons(&samples) > MOST_COMPARISONS {
            return Err(Error::TooMuchWork);
        }
        let pairs = Pairs::of(&samples);
        let all: Vec<_> = (0..samples.len()).collect();
        let (reference, classifier) = Classifier::train(&pairs, &all)?;
        Self::try_from(Unchecked {
            threshold: cross_validate(&pairs, &all)?,
            route,
            reference: samples.swap_remove(reference),
            classifier,
        })
    }

    /// The score, higher for the owner, and whether it reaches the threshold, which is at zero.
    ///
    /// The first movement for each step counts. `None` if some step was not made.
    pub fn judge(&self, attempt: &[Movement]) -> Option<(f64, bool)> {
        let Self(parts) = self;
        let sample = Features::of(&parts.route.arrange(attempt)?);
        let distances = sample.distances(&parts.reference);
        let score = parts.classifier.decision(&distances) - parts.threshold;
        let is_finite = score.is_finite() && distances.iter().all(|value| value.is_finite());
        is_finite.then_some((score, score >= 0.0))
    }
}

impl TryFrom<Unchecked> for Paper {
    type Error = Error;

    fn try_from(parts: Unchecked) -> Result<Self, Error> {
        let Classifier {
            scale,
            eigenspace,
            svm,
        } = &parts.classifier;
        let features = Features::count(parts.route.count());
        let is_sound = parts.reference.is_sound(parts.route.count())
            && scale.is_sound(features)
            && eigenspace.inputs() == features
            && eigenspace.components() == svm.dimension()
            // The lowest decision value there is would admit everyone.
            && parts.threshold > -svm.offset()
            && parts.threshold.is_finite();
        is_sound.then_some(Self(parts)).ok_or(Error::Damaged)
    }
}

/// The decision value that all but the share `NU` of held-out rounds reach.
fn cross_validate(pairs: &Pairs, rounds: &[usize]) -> Result<f64, Error> {
    let mut decisions = Vec::new();
    for fold in 0..FOLDS.min(rounds.len()) {
        let (held_out, kept): (Vec<_>, Vec<_>) =
            rounds.iter().partition(|&round| round % FOLDS == fold);
        let (reference, classifier) = Classifier::train(pairs, &kept)?;
        let decide = |&round: &usize| classifier.decision(pairs.between(round, reference));
        decisions.extend(held_out.iter().map(decide));
    }
    decisions.sort_by(f64::total_cmp);
    Ok(decisions[(NU * decisions.len() as f64) as usize])
}

impl Classifier {
    /// Also returns the reference: the round that is nearest to the others on average.
    fn train(pairs: &Pairs, rounds: &[usize]) -> Result<(usize, Self), Error> {
        let scale = Standardizer::of(pairs, rounds);
        let to_others = |round: usize| {
            let others = rounds.iter().filter(|&&other| other != round);
            let scaled = others.map(|&other| scale.apply(pairs.between(round, other)));
            scaled.collect::<Vec<_>>()
        };
        let remoteness = |&round: &usize| (to_others(round).iter().flatten().sum::<f64>(), round);
        let candidates = rounds.iter().map(remoteness);
        let (_, reference) = (candidates.min_by(|a, b| a.0.total_cmp(&b.0)))
            .ok_or(Error::NotOneTask(rounds.len()))?;
        // The reference's distance to itself is left out: no later round can be like it.
        let points = to_others(reference);
        let eigenspace = KernelPca::train(&points, GAMMA, VARIANCE).ok_or(Error::NoVariation)?;
        let projected = points.iter().map(|point| eigenspace.project(point).into());
        let projected: Vec<_> = projected.collect();
        let svm = OneClass::train(&projected, NU, GAMMA).map_err(|_| Error::NoVariation)?;
        let classifier = Self {
            scale,
            eigenspace,
            svm,
        };
        Ok((reference, classifier))
    }

    fn decision(&self, distances: &[f64]) -> f64 {
        let point = self.scale.apply(distances);
        let projected = self.eigenspace.project(&point);
        self.svm.decision(&projected)
    }
}

impl Standardizer {
    fn of(pairs: &Pairs, rounds: &[usize]) -> Self {
        let earlier = |(at, &a): (usize, &usize)| rounds[..at].iter().map(move |&b| (a, b));
        let all = rounds.iter().enumerate().flat_map(earlier);
        let rows: Vec<_> = all.map(|(a, b)| pairs.between(a, b)).collect();
        let summarise = |column: usize| {
            let (mean, deviation) = mean_and_deviation(rows.iter().map(|row| row[column]));
            // A feature that the recording lacks, such as double clicks, is always zero.
            (mean, if deviation > 1e-9 { deviation } else { 1.0 })
        };
        let (means, deviations) = (0..rows[0].len()).map(summarise).unzip();
        Self { means, deviations }
    }

    fn apply(&self, distances: &[f64]) -> Vec<f64> {
        let columns = distances.iter().zip(&self.means).zip(&self.deviations);
        let scaled = columns.map(|((distance, mean), deviation)| (distance - mean) / deviation);
        scaled.collect()
    }

    fn is_sound(&self, features: usize) -> bool {
        let is_row = |row: &[f64]| row.len() == features && row.iter().all(|v| v.is_finite());
        is_row(&self.means) && is_row(&self.deviations) && self.deviations.iter().all(|&v| v > 0.0)
    }
}

impl Pairs {
    fn comparisons(samples: &[Features]) -> u64 {
        let between = |a: &Features, b: &Features| {
            let lengths = a.lengths().zip(b.lengths());
            lengths.map(|(a, b)| (a * b) as u64).sum::<u64>()
        };
        let to_earlier =
            |at: usize| (0..at).map(move |other| between(&samples[at], &samples[other]));
        (0..samples.len()).flat_map(to_earlier).sum()
    }

    fn of(samples: &[Features]) -> Self {
        let to_earlier = |(at, sample): (usize, &Features)| {
            let earlier = samples[..at].iter();
            earlier.map(|other| sample.distances(other)).collect()
        };
        Self(samples.iter().enumerate().map(to_earlier).collect())
    }

    /// For two different rounds.
    fn between(&self, a: usize, b: usize) -> &[f64] {
        &self.0[a.max(b)][a.min(b)]
    }
}
