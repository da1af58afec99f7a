//! What a template keeps for the signals beside the task's pointer.

use serde::{Deserialize, Serialize};

use super::error::TrainError;
use crate::gaze::{Eyes, Look, Observation};
use crate::journal::{Journal, MOST_MOVEMENTS};
use crate::keys::{Rhythm, Typing};
use crate::replay::Fingerprint;
use crate::signals::Statistics;
use crate::weights::Weights;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scorers {
    pub keys: Option<Calibrated<Rhythm>>,
    pub gaze: Option<Calibrated<Eyes>>,
}

/// One signal's model of the owner, with the weights that turn its terms into odds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Calibrated<T> {
    pub owner: T,
    pub weights: Weights,
    /// What was enrolled, which must not come again.
    pub enrolled: Vec<Fingerprint>,
}

impl Scorers {
    /// A signal that the journal has too little of is an error, and is never just left out.
    pub fn train(journal: &Journal, statistics: Option<&Statistics>) -> Result<Self, TrainError> {
        let looks = journal.looks().iter().flatten();
        if journal.movements().count().max(looks.count()) > MOST_MOVEMENTS {
            return Err(TrainError::TooMany);
        }
        // The shipped ones are not parsed for a template that has no use for them.
        let statistics = || statistics.unwrap_or_else(|| Statistics::shipped());
        let mut scorers = Self::default();
        if let typings @ [_, ..] = journal.typings() {
            scorers.keys = Some(Calibrated {
                owner: Rhythm::train(typings).ok_or(TrainError::FewTypings)?,
                weights: statistics().keys.clone(),
                enrolled: typings.iter().map(Typing::fingerprint).collect(),
            });
        }
        if let rounds @ [_, ..] = journal.looks() {
            let looks = observe(journal);
            scorers.gaze = Some(Calibrated {
                owner: Eyes::train(&statistics().eyes, &looks).ok_or(TrainError::FewLooks)?,
                weights: statistics().gaze.clone(),
                enrolled: rounds.iter().flatten().map(Look::fingerprint).collect(),
            });
        }
        Ok(scorers)
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_none() && self.gaze.is_none()
    }
}

fn observe(journal: &Journal) -> Vec<Observation> {
    let mut observations = Vec::new();
    for (round, looks) in journal.looks().iter().enumerate() {
        let hand = |index: usize| journal.rounds().get(round)?.get(index);
        let observe = |(index, look)| Observation::of(look, hand(index));
        observations.extend(looks.iter().enumerate().filter_map(observe));
    }
    observations
}
