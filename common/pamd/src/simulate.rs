//! Every way in which a stack can go for an enrolled user, and what is wrong with it.
//!
//! Paths that arrive at the same step in the same state are followed once, so the work grows with
//! the stack's length and not with the number of its paths.

use std::collections::{BTreeSet, HashSet};

use crate::control::{Code, SUCCESS};
use crate::dispatch::{Impression, Pass};
use crate::files::Files;
use crate::role::Role;
use crate::{Module, Stack};

#[derive(Debug, Default)]
pub struct Report {
    pub faults: BTreeSet<Fault>,
    /// The modules by which the administrator lets someone past the task on purpose.
    pub ways_around: BTreeSet<String>,
    pub reaches_task: bool,
    /// The arguments of each task that is reached.
    pub(crate) reached: BTreeSet<Vec<String>>,
    pub admits_anyone: bool,
    /// Whether someone gets in who has shown nothing of who they are.
    pub(crate) admits_strangers: bool,
    /// Whether an enrolled user who has no key and no exemption gets in without passing the task.
    pub password_opens: bool,
    pub(crate) admitted: Admitted,
    /// Whether it can refuse only because no line has counted, so that one more success would admit.
    pub(crate) may_end_undecided: bool,
}

/// Who can get in of those who have the right password, and pass any task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Admitted {
    #[default]
    Nobody,
    /// Those with a key or an exemption.
    Excused,
    Everyone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Fault {
    #[error("the mouse can be the only factor")]
    MouseAlone,
    #[error("the task never runs after the password")]
    NeverRuns,
    #[error("the password alone can get an enrolled user in, with no task")]
    Skipped,
    #[error("failing the task turns nobody away")]
    Toothless,
    #[error("a wrong password reaches the task and runs up the count")]
    WrongPasswordReaches,
    #[error("a stack that has already failed reaches the task, which gives away a right password")]
    FailedStackReaches,
    #[error("a locked account reaches the task, because pam_faillock is asked only after it")]
    LockedAccountReaches,
    #[error("nobody can get in")]
    Shut,
}

/// What has happened on one path, beyond what libpam keeps.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Facts<'a> {
    is_vouched_for: bool,
    /// A module has succeeded that checks a password, or may.
    has_password: bool,
    /// The way around is this user's own, and not that of everyone who uses the service.
    is_excused: bool,
    way_around: Option<&'a str>,
    is_marked_as_failed: bool,
    has_shown_task: bool,
    has_passed_task: bool,
    is_known_unlocked: bool,
    /// The account turned out to be locked only after the task.
    is_locked_late: bool,
}

impl Stack {
    pub fn simulate(&self) -> Report {
        let mut report = Report::default();
        let mut runs_after_password = false;
        let mut seen = HashSet::new();
        let mut open = vec![(self.start(), Facts::default())];
        while let Some((pass, facts)) = open.pop() {
            if !seen.insert((pass.clone(), facts.clone())) {
                continue;
            }
            let Some(module) = self.module(&pass) else {
                self.judge_end(&pass, &facts, &mut report);
                continue;
            };
            let mut codes = module.codes(&self.service);
            if module.is_task() && !facts.is_marked_as_failed {
                runs_after_password |= facts.is_vouched_for;
                report.judge_task(&pass, &facts);
                report.reached.insert(module.arguments.clone());
            } else if module.is_task() {
                codes.retain(|code| *code != SUCCESS);
            }
            for code in codes {
                let after = self.advance(&pass, code);
                let skipped = &self.steps[pass.next + 1..after.next];
                let mut skipped = skipped.iter().filter_map(|step| step.module.as_ref());
                let skips_task = skipped.any(Module::is_task);
                open.push((after, facts.after(module, &self.service, code, skips_task)));
            }
        }
        let wanted = [
            (runs_after_password, Fault::NeverRuns),
            (report.admits_anyone, Fault::Shut),
        ];
        let lacking = wanted.into_iter().filter(|(holds, _)| !holds);
        report.faults.extend(lacking.map(|(_, fault)| fault));
        report
    }

    /// Whether the service's stack can arrive at a task's line with exactly these arguments.
    /// The name may come from anyone.
    pub fn reaches_task_with(files: &Files, service: &str, arguments: &[String]) -> bool {
        let reaches = |stack: Self| stack.simulate().reached.contains(arguments);
        files.services().contains(service) && Self::auth(files, service).is_ok_and(reaches)
    }

    /// For a `session` stack: whether it has our line, and cannot succeed without it.
    pub fn depends_on_module(&self) -> bool {
        let faults = self.simulate().faults;
        self.tasks().next().is_some()
            && !faults.contains(&Fault::Skipped)
            && !faults.contains(&Fault::Toothless)
    }

    fn judge_end(&self, pass: &Pass, facts: &Facts<'_>, report: &mut Report) {
        report.may_end_undecided |= pass.impression == Impression::Undefined;
        if pass.impression != Impression::Positive {
            if facts.is_locked_late {
                report.faults.insert(Fault::LockedAccountReaches);
            }
            return;
        }
        report.admits_anyone = true;
        report.admits_strangers |= !facts.is_vouched_for;
        report.password_opens |= facts.has_password && !facts.has_passed_task && !facts.is_excused;
        report.admitted = report.admitted.max(match facts.is_excused {
            _ if !facts.has_password => Admitted::Nobody,
            true => Admitted::Excused,
            false => Admitted::Everyone,
        });
        let fault = match facts.way_around {
            _ if facts.has_passed_task => (!facts.is_vouched_for).then_some(Fault::MouseAlone),
            Some(name) => {
                report.ways_around.insert(name.to_owned());
                None
            }
            None if !facts.has_shown_task => Some(Fault::Skipped),
            None => (!self.is_on_trial()).then_some(Fault::Toothless),
        };
        report.faults.extend(fault);
    }
}

impl Report {
    fn judge_task(&mut self, pass: &Pass, facts: &Facts<'_>) {
        self.reaches_task = true;
        if !facts.is_vouched_for {
            self.faults.insert(Fault::WrongPasswordReaches);
        } else if matches!(pass.impression, Impression::Negative | Impression::Spoiled) {
            self.faults.insert(Fault::FailedStackReaches);
        }
    }
}

impl<'a> Facts<'a> {
    fn after(&self, module: &'a Module, service: &str, code: Code, skips_task: bool) -> Self {
        let mut facts = self.clone();
        let has_succeeded = code == SUCCESS;
        facts.is_vouched_for |= module.vouches(code);
        match module.role() {
            Role::Mark => facts.is_marked_as_failed = true,
            Role::Task => {
                // Skipping an included service's task is no way around this one.
                facts.way_around = facts.way_around.filter(|_| facts.is_excused);
                facts.has_shown_task |= !std::mem::take(&mut facts.is_marked_as_failed);
                facts.has_passed_task |= has_succeeded;
            }
            Role::Password => facts.has_password |= has_succeeded,
            Role::Unknown => {
                facts.has_password |=
                    has_succeeded && (module.vouches(code) || !module.control.is_optional())
            }
            Role::Key if has_succeeded => {
                facts.way_around = Some(&module.name);
                facts.is_excused = true;
            }
            // An exemption excuses only its own jump, not whatever happens further on.
            Role::Exemption if skips_task => {
                facts.way_around = Some(&module.name);
                facts.is_excused |= module.codes(service).len() > 1;
            }
            Role::Lock if has_succeeded => facts.is_known_unlocked = true,
            Role::Lock => facts.is_locked_late |= facts.has_shown_task && !facts.is_known_unlocked,
            _ => {}
        }
        facts
    }
}
