//! One pass through a stack, step for step as in libpam's pam_dispatch.c.

use crate::control::{Action, Code, SUCCESS};
use crate::{Module, Stack};

/// What the stack makes of the user so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Impression {
    /// No module has counted yet. A stack that ends so refuses.
    Undefined,
    Positive,
    /// A failure was taken as `ok`. The stack will refuse, but `done` still ends it.
    Spoiled,
    Negative,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pass {
    /// The index of the step that is called next.
    pub(crate) next: usize,
    pub impression: Impression,
    /// The impression with which each open substack was entered, for `reset`.
    entered_with: Vec<Impression>,
}

impl Stack {
    pub fn start(&self) -> Pass {
        let start = Pass {
            next: 0,
            impression: Impression::Undefined,
            entered_with: Vec::new(),
        };
        self.enter_substacks(start)
    }

    /// The module that is called next, or `None` once the stack has ended.
    pub fn module(&self, pass: &Pass) -> Option<&Module> {
        self.steps.get(pass.next)?.module.as_ref()
    }

    /// The pass after that module has returned this code.
    pub fn advance(&self, pass: &Pass, code: Code) -> Pass {
        use Impression::*;
        let mut pass = pass.clone();
        let Some(module) = self.module(&pass) else {
            return pass;
        };
        let (action, level) = (module.control.on(code), self.steps[pass.next].level);
        let later = pass.next + 1..self.steps.len();
        let end = later.clone().find(|index| self.steps[*index].level < level);
        let end = end.unwrap_or(later.end);
        // A substack counts as one step for a jump, and no jump leaves the substack that it is in.
        let targets = (later.start..end).filter(|index| self.steps[*index].level == level);
        let target = match action {
            Action::Jump(length) => targets.chain([end]).nth(length),
            _ => Some(later.start),
        };
        pass.impression = match (action, pass.impression) {
            (Action::Ok | Action::Done, Undefined | Positive) if code == SUCCESS => Positive,
            (Action::Ok | Action::Done, Undefined | Positive) => Spoiled,
            (Action::Bad | Action::Die, _) => Negative,
            (Action::Reset, _) => pass.entered_with.last().copied().unwrap_or(Undefined),
            (Action::Jump(_), _) if target.is_none() => Negative,
            (_, unchanged) => unchanged,
        };
        pass.next = match action {
            Action::Done if pass.impression != Negative => end,
            Action::Die => end,
            _ => target.unwrap_or(end),
        };
        self.enter_substacks(pass)
    }

    fn enter_substacks(&self, mut pass: Pass) -> Pass {
        while let Some(step) = self.steps.get(pass.next) {
            pass.entered_with.truncate(step.level);
            if step.module.is_some() {
                break;
            }
            pass.entered_with.push(pass.impression);
            pass.next += 1;
        }
        pass
    }
}
