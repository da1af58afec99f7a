//! Error rates on a study: everyone enrolls, and then tries their own and the others' accounts.

pub mod cohort;
mod learning;
mod rates;
mod report;
mod setting;

use mousedyn_model::journal::Journal;
use mousedyn_model::movement::Movement;
use mousedyn_model::pointer::Population;
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde::Serialize;

use self::learning::Learner;
pub use self::learning::Learning;
use self::rates::{Actor, Trial};
pub use self::rates::{Errors, Estimate};
use self::report::Judged;
pub use self::report::{Effort, Figures, ForgeryFigures, Tries};
pub use self::setting::Setting;
use self::setting::{Participant, borrowed};
use crate::fit::{Sittings, TooLittle, fit};
use crate::forgery::{Forgery, Material};
use crate::method::Method;
use crate::refusal::Refusal;
use crate::study::Subject;

pub struct Plan {
    pub settings: Vec<Setting>,
    pub population: PopulationSource,
    /// Enroll on this many of the last attempts, or on all.
    pub enroll: Option<usize>,
    /// Stretches every clock, but not for fitting, so that the set-up is an unfamiliar one.
    pub slow: f64,
    /// How many forgeries of each kind to try on each account.
    pub forgeries: usize,
    pub learning: Option<Learning>,
}

/// Where the population statistics come from.
pub enum PopulationSource {
    Given(Box<Population>),
    /// Each fold of people is measured alone, with statistics fitted on the rest and on `others`.
    Folds {
        count: usize,
        others: Vec<Vec<Subject>>,
    },
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub results: Vec<Figures>,
    /// These people have no account, and count as impostors only.
    pub unenrolled: Vec<Unenrolled>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Unenrolled {
    pub person: String,
    pub method: Method,
    pub reason: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{people} people cannot make {folds} folds of two or more; ask for fewer")]
    Folds { people: usize, folds: usize },
    #[error(transparent)]
    Fit(#[from] TooLittle),
    #[error("nobody could enroll: {0}")]
    NobodyEnrolled(String),
    #[error("error rates need attempts by owners and by impostors: two people, with probes")]
    NoAttempts,
    #[error("going by days needs a days.txt for each person, and {0:?} has none")]
    Undated(String),
}

/// One account under one setting.
struct Account<'a> {
    owner: &'a Participant<'a>,
    learner: &'a Learner<'a>,
    setting: Setting,
}

/// Calls `progress` once for each person under each setting. The result depends on nothing else
/// than the study and the plan.
pub fn evaluate(
    mut study: Vec<Subject>,
    plan: &Plan,
    progress: impl Fn(),
) -> Result<Report, Error> {
    let is_by_day = matches!(plan.learning, Some(Learning::Days { .. }));
    if let Some(undated) = study.iter().find(|one| is_by_day && one.days.is_none()) {
        return Err(Error::Undated(undated.name.clone()));
    }
    let is_halved = plan.learning.is_some() && !is_by_day;
    let folds = plan.population.folds(&study)?;
    study.iter_mut().for_each(|subject| subject.slow(plan.slow));
    let (mut results, mut unenrolled) = (Vec::new(), Vec::new());
    for &setting in &plan.settings {
        let mut judged = Judged::default();
        let mut refused = Vec::new();
        for (members, population) in &folds {
            let join =
                |&number: &usize| Participant::new(number, &study[number], setting, is_halved);
            let fold: Vec<_> = members.iter().map(join).collect();
            for owner in &fold {
                let tried = plan.try_account(setting, population, owner, &fold, &mut judged);
                refused.extend(tried.err().map(|error| Unenrolled {
                    person: owner.subject.name.clone(),
                    method: setting.method,
                    reason: error.to_string(),
                }));
                progress();
            }
        }
        if let Some(first) = refused.first().filter(|_| refused.len() == study.len()) {
            return Err(Error::NobodyEnrolled(first.reason.clone()));
        }
        refused.retain(|refusal| !unenrolled.contains(refusal));
        unenrolled.append(&mut refused);
        results.push(
            judged
                .figures(setting, study.len())
                .ok_or(Error::NoAttempts)?,
        );
    }
    Ok(Report {
        results,
        unenrolled,
    })
}

impl Plan {
    fn try_account(
        &self,
        setting: Setting,
        population: &Population,
        owner: &Participant,
        fold: &[Participant],
        judged: &mut Judged,
    ) -> Result<(), Refusal> {
        let rounds = &owner.subject.enroll;
        let skipped = rounds
            .len()
            .saturating_sub(self.enroll.unwrap_or(usize::MAX));
        let journal = Journal::new(rounds[skipped..].to_vec());
        let mut learner = Learner::new(journal, setting, population)?;
        let mut strangers: Vec<_> = fold.iter().filter(|p| p.number != owner.number).collect();
        let mut measure =
            |learner: &Learner, own: &[Vec<&Movement>], strangers: &[&Participant]| {
                let account = Account {
                    owner,
                    learner,
                    setting,
                };
                account.try_owner(own, judged);
                account.try_impostors(strangers, judged);
                account.try_forgeries(strangers, self.forgeries, judged);
            };
        match self.learning {
            Some(Learning::Owner(most)) => learner.follow(owner, most)?,
            Some(Learning::Lucky(count)) => learner.admit_nearest(&mut strangers, count)?,
            Some(Learning::Days { first, most }) => {
                let mut left = &owner.attempts[..];
                for (day, &count) in (1..).zip(owner.subject.days.iter().flatten()) {
                    let attempts;
                    (attempts, left) = left.split_at(count.min(left.len()));
                    if day >= first {
                        measure(&learner, attempts, &strangers);
                    }
                    learner.live_day(attempts, most)?;
                }
                return Ok(());
            }
            None => {}
        }
        measure(&learner, &owner.attempts, &strangers);
        Ok(())
    }
}

impl PopulationSource {
    /// Each fold's people, by their place in the study, and the statistics to judge them with.
    fn folds(&self, study: &[Subject]) -> Result<Vec<(Vec<usize>, Population)>, Error> {
        let people = study.len();
        let (folds, others) = match self {
            Self::Given(given) => return Ok(vec![((0..people).collect(), (**given).clone())]),
            Self::Folds { count, others } => (*count, others),
        };
        if !(1..=people / 2).contains(&folds) {
            return Err(Error::Folds { people, folds });
        }
        let measure = |study: &[Subject]| -> Vec<(String, Sittings)> {
            study
                .iter()
                .map(|s| (s.name.clone(), s.sittings()))
                .collect()
        };
        let studies = [study].into_iter().chain(others.iter().map(Vec::as_slice));
        let measured: Vec<_> = studies.map(measure).collect();
        let fold = |first: usize| {
            let members: Vec<_> = (first..people).step_by(folds).collect();
            let is_member = |name| members.iter().any(|&member| &study[member].name == name);
            let rest = measured.iter().map(|study| -> Vec<_> {
                let outside = study.iter().filter(|(name, _)| !is_member(name));
                outside.map(|(_, sittings)| sittings.clone()).collect()
            });
            let population = fit(&rest.filter(|rest| !rest.is_empty()).collect::<Vec<_>>())?;
            Ok((members, population))
        };
        (0..folds).map(fold).collect()
    }
}

impl Account<'_> {
    fn try_owner(&self, attempts: &[Vec<&Movement>], judged: &mut Judged) {
        for attempt in attempts {
            let trial = self.judge(Actor::Owner, attempt);
            if trial.judgement.accepted {
                let made = attempt.iter().take(trial.judgement.movements);
                judged.seconds.push(made.map(|one| one.seconds()).sum());
            }
            judged.people.push(trial);
        }
    }

    fn try_impostors(&self, strangers: &[&Participant], judged: &mut Judged) {
        let mut attack = |actor, attempts: &[Vec<&Movement>]| {
            let trials = attempts.iter().map(|attempt| self.judge(actor, attempt));
            judged.people.extend(trials);
        };
        match &self.owner.subject.impostor {
            Some(attacks) => attack(Actor::Outsider, &self.setting.cut(borrowed(attacks))),
            None => (strangers.iter()).for_each(|p| attack(Actor::Other(p.number), &p.attempts)),
        }
    }

    fn try_forgeries(&self, strangers: &[&Participant], count: usize, judged: &mut Judged) {
        let strangers: Vec<_> = strangers.iter().map(|p| &p.subject.probe[..]).collect();
        for ((_, kind), trials) in Forgery::ALL.iter().zip(&mut judged.forged) {
            let mut rng = StdRng::seed_from_u64(self.owner.number as u64);
            for task in self.owner.attempts.iter().cycle().take(count) {
                let task: Vec<_> = task.iter().copied().cloned().collect();
                let material = Material {
                    task: &task,
                    enrolled: self.learner.journal.rounds(),
                    strangers: &strangers,
                };
                let forged = kind.attempt(&mut rng, &material);
                trials.push(self.judge(Actor::Outsider, &Vec::from_iter(&forged)));
            }
        }
    }

    fn judge(&self, actor: Actor, attempt: &[&Movement]) -> Trial {
        Trial {
            owner: self.owner.number,
            actor,
            judgement: self.learner.judge(attempt),
        }
    }
}
