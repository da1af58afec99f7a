//! From judged attempts to error rates, with intervals over people.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use crate::judgement::Judgement;

const RESAMPLES: usize = 1000;

/// One attempt on one account. People are numbered from zero.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub owner: usize,
    pub actor: Actor,
    pub judgement: Judgement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Actor {
    Owner,
    /// Another person of the study.
    Other(usize),
    Outsider,
}

/// A percentage, and its 95 % interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The percentages of false accepts and false rejects at one threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Errors {
    pub far: f64,
    pub frr: f64,
}

/// Trials by rising score, and how often each person counts.
#[derive(Clone)]
pub struct Trials<'a> {
    sorted: &'a [Trial],
    counts: Vec<f64>,
}

impl Trial {
    /// An attempt with no score is below every threshold.
    fn score(&self) -> f64 {
        self.judgement.score.unwrap_or(f64::NEG_INFINITY)
    }

    pub fn is_own(&self) -> bool {
        self.actor == Actor::Owner
    }
}

impl<'a> Trials<'a> {
    pub fn new(trials: &'a mut [Trial], people: usize) -> Self {
        trials.sort_by(|a, b| a.score().total_cmp(&b.score()));
        Self {
            sorted: trials,
            counts: vec![1.0; people],
        }
    }

    /// The percentage of the trials `among` which `holds`. Not a number if there are none.
    pub fn percent(&self, among: impl Fn(&Trial) -> bool, holds: impl Fn(&Trial) -> bool) -> f64 {
        100.0 * self.count(|trial| among(trial) && holds(trial)) / self.count(&among)
    }

    pub fn far(&self) -> f64 {
        self.percent(|trial| !trial.is_own(), |trial| trial.judgement.accepted)
    }

    pub fn frr(&self) -> f64 {
        self.percent(Trial::is_own, |trial| !trial.judgement.accepted)
    }

    /// The mean of the two rates where they are nearest, with one threshold for everyone.
    pub fn eer(&self) -> f64 {
        let gap = |errors: &Errors| (errors.far - errors.frr).abs();
        let nearest = self.curve().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        nearest.map_or(f64::NAN, |errors| (errors.far + errors.frr) / 2.0)
    }

    /// The errors at every threshold, from one that accepts all to one that accepts none.
    pub fn curve(&self) -> impl Iterator<Item = Errors> {
        let (own, other) = (self.count(Trial::is_own), self.count(|t| !t.is_own()));
        let (mut rejected, mut accepted) = (0.0, other);
        let ties = self.sorted.chunk_by(|a, b| a.score() == b.score());
        [&[][..]].into_iter().chain(ties).map(move |passed| {
            for trial in passed {
                if trial.is_own() {
                    rejected += self.weight(trial);
                } else {
                    accepted -= self.weight(trial);
                }
            }
            Errors {
                far: 100.0 * accepted / other,
                frr: 100.0 * rejected / own,
            }
        })
    }

    /// A bootstrap that draws people, as owners and as impostors at once: one person's attempts
    /// are alike, so drawing attempts would give intervals that are too narrow.
    pub fn estimate(&self, figure: impl Fn(&Self) -> f64) -> Estimate {
        let mut rng = StdRng::seed_from_u64(0);
        let (mut drawn, people) = (self.clone(), self.counts.len());
        let resample = |_| {
            drawn.counts.fill(0.0);
            (0..people).for_each(|_| drawn.counts[rng.random_range(0..people)] += 1.0);
            figure(&drawn)
        };
        // A draw of one person alone has no impostors.
        let resampled = (0..RESAMPLES).map(resample).filter(|value| !value.is_nan());
        let mut values: Vec<_> = resampled.collect();
        Estimate {
            value: figure(self),
            low: quantile(&mut values, 0.025).unwrap_or(0.0),
            high: quantile(&mut values, 0.975).unwrap_or(100.0),
        }
    }

    fn count(&self, holds: impl Fn(&Trial) -> bool) -> f64 {
        let chosen = self.sorted.iter().filter(|trial| holds(trial));
        chosen.fold(0.0, |sum, trial| sum + self.weight(trial))
    }

    fn weight(&self, trial: &Trial) -> f64 {
        match trial.actor {
            Actor::Other(actor) => self.counts[trial.owner] * self.counts[actor],
            Actor::Owner | Actor::Outsider => self.counts[trial.owner],
        }
    }
}

pub fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get((share * values.len() as f64) as usize).copied()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn trial(owner: usize, is_own: bool, score: Option<f64>) -> Trial {
        Trial {
            owner,
            actor: if is_own {
                Actor::Owner
            } else {
                Actor::Outsider
            },
            judgement: Judgement {
                score,
                accepted: score > Some(2.5),
                movements: 8,
                is_replay: false,
            },
        }
    }

    #[test]
    fn rates_have_the_values_worked_out_on_paper() {
        let own = [None, Some(4.0), Some(5.0), Some(6.0)].map(|score| trial(0, true, score));
        let other = [1.0, 2.0, 3.0, 3.0, 4.5].map(|score| trial(0, false, Some(score)));
        let mut all = [&own[..], &other].concat();
        let trials = Trials::new(&mut all, 1);
        assert_eq!((trials.far(), trials.frr()), (60.0, 25.0));
        assert_eq!(trials.eer(), 22.5);
    }

    #[test]
    fn the_interval_is_wide_when_the_errors_are_all_one_persons() {
        let interval = |is_rejected: fn(usize, usize) -> bool| {
            let score = |owner, attempt| (!is_rejected(owner, attempt)).then_some(9.0);
            let make = |index: usize| trial(index % 10, true, score(index % 10, index / 10));
            let mut all: Vec<_> = (0..1000).map(make).collect();
            let Estimate { value, low, high } = Trials::new(&mut all, 10).estimate(Trials::frr);
            [value, low, high]
        };
        assert_eq!(interval(|_, attempt| attempt < 10), [10.0; 3]);
        assert_eq!(interval(|owner, _| owner == 0), [10.0, 0.0, 30.0]);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_curve_has_the_errors_counted_at_each_threshold(own in vec(0..9u8, 1..20), other in vec(0..9u8, 1..20)) {
            let make = |is_own| move |&score: &u8| trial(0, is_own, Some(f64::from(score)));
            let mut all: Vec<_> = own.iter().map(make(true)).chain(other.iter().map(make(false))).collect();
            let mut counted: Vec<_> = (0..=9).map(|threshold| Errors {
                far: 100.0 * other.iter().filter(|&&s| s >= threshold).count() as f64 / other.len() as f64,
                frr: 100.0 * own.iter().filter(|&&s| s < threshold).count() as f64 / own.len() as f64,
            }).collect();
            counted.dedup();
            prop_assert_eq!(Trials::new(&mut all, 1).curve().collect::<Vec<_>>(), counted);
        }
    }
}
