//! The default method, as the service uses it: distance from the owner's own habits.

use anyhow::ensure;
use mousedyn_model::average::mean;
use mousedyn_watchd::action::{self, Action};
use mousedyn_watchd::keys::Totals;
use mousedyn_watchd::pointer::{self, Cohort, Owner, Slice};
use serde::{Deserialize, Serialize};

const LEAST_KEYS: f64 = 200.0;
/// Less than this in an attempt is not judged.
const LEAST_STROKES_TO_SCORE: usize = 3;
const LEAST_KEYS_TO_SCORE: f64 = 10.0;

#[derive(Debug, Serialize, Deserialize)]
pub struct Habits {
    pointer: Option<Owner>,
    cohort: Option<Cohort>,
    keys: Option<Totals>,
}

impl Habits {
    /// The cohort helps with the pointer only.
    pub fn train(owner: &[Vec<Action>], cohort: &[Vec<Vec<Action>>]) -> anyhow::Result<Self> {
        let own = slices(owner);
        let mut others: Vec<_> = cohort.iter().map(|person| slices(person)).collect();
        others.retain(|slices| slices.len() >= Owner::LEAST_SLICES);
        let pointer = Owner::fit(&own);
        let keys: Totals = owner.iter().flat_map(|a| action::typing(a)).collect();
        ensure!(
            pointer.is_some() || keys.keys() >= LEAST_KEYS,
            "too little to learn from; record at least five minutes of pointing, or {LEAST_KEYS} keys"
        );
        Ok(Self {
            cohort: pointer.as_ref().and_then(|_| Cohort::fit(&own, &others)),
            pointer,
            keys: (keys.keys() >= LEAST_KEYS).then_some(keys),
        })
    }

    /// The mean over the signals that both the model and the attempt have.
    pub fn score(&self, attempt: &[Action]) -> Option<f64> {
        let scores = [self.pointing(attempt), self.typing(attempt)];
        mean(scores.into_iter().flatten())
    }

    fn pointing(&self, attempt: &[Action]) -> Option<f64> {
        action::strokes(attempt).nth(LEAST_STROKES_TO_SCORE - 1)?;
        let slices = pointer::slices(action::strokes(attempt));
        slices.first()?;
        let opinion = self.cohort.as_ref().map(|cohort| cohort.score(&slices));
        Some(self.pointer.as_ref()?.judge(&slices).score + opinion.unwrap_or(0.0))
    }

    fn typing(&self, attempt: &[Action]) -> Option<f64> {
        let sample: Totals = action::typing(attempt).collect();
        let opinion = self.keys.as_ref()?.judge(&sample)?;
        (sample.keys() >= LEAST_KEYS_TO_SCORE).then_some(opinion.score)
    }
}

fn slices(attempts: &[Vec<Action>]) -> Vec<Slice> {
    pointer::slices(attempts.iter().flat_map(|a| action::strokes(a)))
}
