//! Accounts that learn from logins before they are measured.

use mousedyn_model::journal::Journal;
use mousedyn_model::movement::Movement;
use mousedyn_model::pointer::Population;
use mousedyn_model::verifier::MOST;

use super::setting::{Participant, Setting};
use crate::judgement::Judgement;
use crate::recognizer::Recognizer;
use crate::refusal::Refusal;

/// The first half of everyone's probes are logins, and only the second half is measured.
#[derive(Clone, Copy, Debug)]
pub enum Learning {
    /// Learn from the owner's accepted logins, up to this many.
    Owner(usize),
    /// Learn from this many logins of the nearest stranger, as if luck had let them in.
    /// Only that stranger then attacks.
    Lucky(usize),
}

/// An account as it changes.
pub(super) struct Learner<'a> {
    pub journal: Journal,
    recognizer: Recognizer,
    setting: Setting,
    population: &'a Population,
}

impl<'a> Learner<'a> {
    pub fn new(
        journal: Journal,
        setting: Setting,
        population: &'a Population,
    ) -> Result<Self, Refusal> {
        Ok(Self {
            recognizer: Recognizer::train(setting.method, &journal, Some(population), None)?,
            journal,
            setting,
            population,
        })
    }

    pub fn judge(&self, attempt: &[&Movement]) -> Judgement {
        let attempt = attempt.iter().copied().cloned().collect();
        self.recognizer.judge(&attempt, self.setting.strictness)
    }

    pub fn follow(&mut self, owner: &Participant, most: usize) -> Result<(), Refusal> {
        for login in owner.logins.chunks_exact(MOST) {
            let judgement = self.judge(login);
            if judgement.accepted && self.journal.learned() < most {
                self.learn(&login[..judgement.movements])?;
            }
        }
        Ok(())
    }

    /// Leaves only the stranger who was learned from.
    pub fn admit_nearest(
        &mut self,
        strangers: &mut Vec<&Participant>,
        count: usize,
    ) -> Result<(), Refusal> {
        let score = |made: &[&Movement]| self.judge(made).score.unwrap_or(f64::NEG_INFINITY);
        strangers.sort_by(|a, b| score(&b.logins).total_cmp(&score(&a.logins)));
        strangers.truncate(1);
        let mut logins: Vec<_> = strangers
            .iter()
            .flat_map(|p| p.logins.chunks_exact(MOST / 2))
            .collect();
        logins.sort_by(|a, b| score(b).total_cmp(&score(a)));
        logins
            .iter()
            .take(count)
            .try_for_each(|login| self.learn(login))
    }

    fn learn(&mut self, login: &[&Movement]) -> Result<(), Refusal> {
        self.journal
            .learn(&Vec::from_iter(login.iter().copied().cloned()));
        self.recognizer = Recognizer::train(
            self.setting.method,
            &self.journal,
            Some(self.population),
            None,
        )?;
        Ok(())
    }
}
