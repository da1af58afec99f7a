//! Accounts that learn from logins before they are measured.

use mousedyn_model::journal::Journal;
use mousedyn_model::movement::Movement;
use mousedyn_model::pointer::Population;
use mousedyn_model::template::{Template, TrainError};
use mousedyn_model::verifier::MOST;

use super::{Participant, Setting};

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
    pub enrollment: Journal,
    pub template: Template,
    setting: Setting,
    population: &'a Population,
}

impl<'a> Learner<'a> {
    pub fn new(
        enrollment: Journal,
        setting: Setting,
        population: &'a Population,
    ) -> Result<Self, TrainError> {
        Ok(Self {
            template: Template::train_with(setting.method, &enrollment, population)?,
            enrollment,
            setting,
            population,
        })
    }

    pub fn follow(&mut self, owner: &Participant, most: usize) -> Result<(), TrainError> {
        for login in owner.logins.chunks_exact(MOST) {
            let judgement = self.template.judge(login, self.setting.strictness);
            if judgement.accepted && self.enrollment.learned() < most {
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
    ) -> Result<(), TrainError> {
        let score = |made: &[Movement]| {
            let score = self.template.judge(made, self.setting.strictness).score;
            score.unwrap_or(f64::NEG_INFINITY)
        };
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

    fn learn(&mut self, login: &[Movement]) -> Result<(), TrainError> {
        self.enrollment.learn(login);
        self.template =
            Template::train_with(self.setting.method, &self.enrollment, self.population)?;
        Ok(())
    }
}
