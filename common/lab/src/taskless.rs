//! The default method for recordings without the task's movements: typing, gaze or free clicks.

use mousedyn_model::journal::Journal;
use mousedyn_model::signals::{Attempt, Statistics};
use mousedyn_model::template::{Calibrated, Scorers, Strictness};
use mousedyn_model::verifier::{DOUBT, Tally};
use serde::{Deserialize, Serialize};

use crate::clicks::Clicking;
use crate::judgement::Judgement;
use crate::refusal::Refusal;

#[derive(Serialize, Deserialize)]
pub struct Taskless {
    others: Scorers,
    clicks: Option<Calibrated<Clicking>>,
}

impl Taskless {
    /// Whether the journal has something to train on, and none of it is the task's movements.
    pub fn suits(journal: &Journal) -> bool {
        let rest = journal.typings().len() + journal.looks().len() + journal.clicks().len();
        journal.movements().next().is_none() && rest > 0
    }

    pub fn train(journal: &Journal, statistics: Option<&Statistics>) -> Result<Self, Refusal> {
        let others = Scorers::train(journal, statistics)?;
        let clicks = match journal.clicks() {
            [] => None,
            attempts => Some(Calibrated {
                owner: Clicking::train(attempts).ok_or(Refusal::FewClicks)?,
                weights: statistics.unwrap_or(Statistics::shipped()).clicks.clone(),
                enrolled: Vec::new(),
            }),
        };
        Ok(Self { others, clicks })
    }

    pub fn judge(&self, attempt: &Attempt, strictness: Strictness) -> Judgement {
        let mut tally = Tally::new(&self.others);
        if let Some(typing) = &attempt.typing {
            tally.add_typing(typing);
        }
        for (index, look) in attempt.looks.iter().enumerate() {
            tally.add_look(look, attempt.movements.get(index));
        }
        let clicks = self.clicks.as_ref().map_or(Some(0.0), |clicks| {
            clicks.weights.weigh(&clicks.owner.terms(&attempt.clicks)?)
        });
        let score = tally.odds().zip(clicks).map(|(a, b)| a + b - DOUBT);
        let is_like = score.is_some_and(|score| score >= strictness.threshold());
        let is_replay = is_like && tally.is_replay(&[]);
        Judgement {
            score,
            accepted: is_like && !is_replay,
            movements: attempt.looks.len().max(attempt.clicks.len()),
            is_replay,
        }
    }
}
