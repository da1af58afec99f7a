//! What a template keeps for the signals beside the task's pointer.

use serde::{Deserialize, Serialize};

use super::{Statistics, Weights};
use crate::clicks::Clicking;
use crate::gaze::{Eyes, Look, Observation};
use crate::journal::Journal;
use crate::keys::{Rhythm, Typing};
use crate::replay::Fingerprint;
use crate::template::TrainError;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scorers {
    pub keys: Option<Scorer<Rhythm>>,
    pub gaze: Option<Scorer<Eyes>>,
    pub clicks: Option<Scorer<Clicking>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Scorer<T> {
    pub owner: T,
    pub weights: Weights,
    /// What was enrolled, which must not come again.
    pub enrolled: Vec<Fingerprint>,
}

impl Scorers {
    /// A signal that the enrollment has too little of is an error, and is never just left out.
    pub fn train(
        enrollment: &Journal,
        statistics: Option<&Statistics>,
    ) -> Result<Self, TrainError> {
        // The shipped ones are not parsed for a template that has no use for them.
        let statistics = || statistics.unwrap_or_else(|| Statistics::shipped());
        let mut scorers = Self::default();
        if let typings @ [_, ..] = enrollment.typings() {
            scorers.keys = Some(Scorer {
                owner: Rhythm::train(typings).ok_or(TrainError::FewTypings)?,
                weights: statistics().keys.clone(),
                enrolled: typings.iter().map(Typing::fingerprint).collect(),
            });
        }
        if let rounds @ [_, ..] = enrollment.looks() {
            let looks = observe(enrollment);
            scorers.gaze = Some(Scorer {
                owner: Eyes::train(&statistics().eyes, &looks).ok_or(TrainError::FewLooks)?,
                weights: statistics().gaze.clone(),
                enrolled: rounds.iter().flatten().map(Look::fingerprint).collect(),
            });
        }
        if let attempts @ [_, ..] = enrollment.clicks() {
            scorers.clicks = Some(Scorer {
                owner: Clicking::train(attempts).ok_or(TrainError::FewClicks)?,
                weights: statistics().clicks.clone(),
                enrolled: Vec::new(),
            });
        }
        Ok(scorers)
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_none() && self.gaze.is_none() && self.clicks.is_none()
    }
}

fn observe(enrollment: &Journal) -> Vec<Observation> {
    let mut observations = Vec::new();
    for (round, looks) in enrollment.looks().iter().enumerate() {
        let hand = |index: usize| enrollment.rounds().get(round)?.get(index);
        let observe = |(index, look)| Observation::of(look, hand(index));
        observations.extend(looks.iter().enumerate().filter_map(observe));
    }
    observations
}
