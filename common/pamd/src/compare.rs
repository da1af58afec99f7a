//! Whether a stack with our lines decides as it did without them.

use std::collections::HashSet;
use std::ops::Range;

use crate::Stack;
use crate::control::{IGNORE, SUCCESS};
use crate::dispatch::{Impression, Pass};
use crate::role::Role;

/// The lowest rank, so that the modules of the block are called as soon as they are reached.
const IN_BLOCK: usize = 0;

impl Stack {
    /// Takes the two stacks side by side along every path on which the task is passed. This one
    /// must admit nobody whom `old` refuses, and everyone whom it admits for a reason.
    ///
    /// Apart from the entries in `block`, it must have the modules of `old` in their order, and
    /// may have more after them.
    pub(crate) fn decides_as(&self, old: &Stack, block: &Range<usize>) -> bool {
        let (old_ranks, new_ranks) = (old.ranks(&(0..0)), self.ranks(block));
        let rank = |ranks: &[usize], pass: &Pass| ranks.get(pass.next).copied();
        let admits = |pass: &Pass| pass.impression == Impression::Positive;
        let mut seen = HashSet::new();
        let mut open = vec![(old.start(), self.start(), false)];
        while let Some(state) = open.pop() {
            if !seen.insert(state.clone()) {
                continue;
            }
            let (before, after, is_vouched_for) = state;
            let ranks = [rank(&old_ranks, &before), rank(&new_ranks, &after)];
            let first = ranks.into_iter().flatten().min();
            let [is_old_due, is_new_due] = ranks.map(|rank| rank == first);
            let due = match is_new_due {
                true => self.module(&after),
                false => old.module(&before),
            };
            let Some(module) = due else {
                if admits(&before) != admits(&after) && (admits(&after) || is_vouched_for) {
                    return false;
                }
                continue;
            };
            let mut codes = match module.is_task() && first == Some(IN_BLOCK) {
                true => vec![SUCCESS],
                false => module.codes(&self.service),
            };
            // pam_faillock stands aside only for users who do not exist.
            codes.retain(|code| *code != IGNORE || module.role() != Role::Lock);
            for code in codes {
                let advance = |stack: &Stack, pass: &Pass, is_due| match is_due {
                    true => stack.advance(pass, code),
                    false => pass.clone(),
                };
                open.push((
                    advance(old, &before, is_old_due),
                    advance(self, &after, is_new_due),
                    is_vouched_for || (is_old_due && module.vouches(code)),
                ));
            }
        }
        true
    }

    /// Numbers the modules from 1, so that one module has the same rank in both stacks.
    fn ranks(&self, block: &Range<usize>) -> Vec<usize> {
        let mut count = 0;
        let ranks = self.steps.iter().map(|step| {
            let is_shared = step.module.is_some() && !block.contains(&step.entry);
            count += usize::from(is_shared);
            if is_shared { count } else { IN_BLOCK }
        });
        ranks.collect()
    }
}
