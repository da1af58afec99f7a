//! Accounts that learn from logins before they are measured.

use mousedyn_model::journal::{Journal, Sitting, Voucher};
use mousedyn_model::movement::Movement;
use mousedyn_model::pointer::Population;
use mousedyn_model::verifier::FEWEST;

use super::setting::{Participant, Setting};
use crate::judgement::Judgement;
use crate::later::learn_day;
use crate::recognizer::Recognizer;
use crate::refusal::Refusal;

/// The movements of a lucky stranger's login.
const LUCKY_LOGIN: usize = 12;

#[derive(Clone, Copy, Debug)]
pub enum Learning {
    /// Learn from up to this many of the owner's accepted logins, in the first half of their probes.
    Owner(usize),
    /// Likewise from this many logins of the nearest stranger, as if luck had let them in.
    /// Only that stranger then attacks.
    Lucky(usize),
    /// Go through the owner's days in order, and measure from the `first` on. After each, learn from
    /// all its attempts, until `most` sittings are learned.
    Days { first: usize, most: usize },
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

    /// Each login begins where the verdict on the one before was given.
    pub fn follow(&mut self, owner: &Participant, most: usize) -> Result<(), Refusal> {
        let mut left = &owner.logins[..];
        while left.len() >= FEWEST && self.journal.learned() < most {
            let judgement = self.judge(left);
            let login;
            (login, left) = left.split_at(judgement.movements);
            if judgement.accepted {
                self.learn_match(login)?;
            }
        }
        Ok(())
    }

    /// Takes the movements that the verdicts took, whatever those were.
    pub fn live_day(&mut self, attempts: &[Vec<&Movement>], most: usize) -> Result<(), Refusal> {
        let left = most.saturating_sub(self.journal.learned());
        let made = |attempt: &Vec<_>| owned(&attempt[..self.judge(attempt).movements]);
        let day: Vec<_> = attempts.iter().take(left).map(made).collect();
        match &self.recognizer {
            Recognizer::Login(template) if !day.is_empty() => {
                learn_day(&mut self.journal, template, day);
                self.retrain()
            }
            _ => Ok(()),
        }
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
            .flat_map(|p| p.logins.chunks_exact(LUCKY_LOGIN))
            .collect();
        logins.sort_by(|a, b| score(b).total_cmp(&score(a)));
        logins
            .iter()
            .take(count)
            .try_for_each(|login| self.learn_match(login))
    }

    fn learn_match(&mut self, login: &[&Movement]) -> Result<(), Refusal> {
        let sitting = Sitting::undated(Voucher::Match, owned(login));
        self.journal.learn(sitting);
        self.retrain()
    }

    fn retrain(&mut self) -> Result<(), Refusal> {
        let population = Some(self.population);
        self.recognizer = Recognizer::train(self.setting.method, &self.journal, population, None)?;
        Ok(())
    }
}

fn owned(movements: &[&Movement]) -> Vec<Movement> {
    movements.iter().copied().cloned().collect()
}
