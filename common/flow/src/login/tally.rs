//! The pass rate, and in a trial period how each door would have fared under enforcement.

use super::outcome::{Obstacle, Outcome};
use super::request::{Asker, Login};
use crate::keeping;
use crate::store::{Records, User};
use crate::task::stage::Stop;

impl Login<'_> {
    pub(super) fn tally(&self, user: &dyn User, outcome: &Outcome) {
        let is_match = matches!(outcome, Outcome::Matched(_));
        let obstacle = match outcome {
            Outcome::Matched(_) | Outcome::Mismatched(..) => None,
            _ if !self.is_audit => return,
            // Whoever skips the task of a trial period has not failed it.
            Outcome::NoCode(Obstacle::Escaped) | Outcome::Stopped(Stop::Interrupted) => return,
            Outcome::Granted(_) | Outcome::Exempt => return,
            Outcome::NoCode(why) => Some(why.to_string()),
            Outcome::Stopped(why) => Some(why.to_string()),
            other => Some(other.to_string()),
        };
        self.log_if_error(|| {
            let (records, now) = (user.lock()?, self.host.date());
            let mut history = keeping::or_default(records.history())?;
            match (self.is_audit, &obstacle) {
                (false, _) => history.add(now, is_match),
                // Such a template is not enforced, so its verdicts foretell nothing.
                _ if is_learning(&*records) && !self.host.is_enforcing() => {}
                (true, None) => history.add_trial(now, is_match),
                // Any program of the user's could spoil the rate as often as it liked.
                (true, Some(_)) if self.asker != Asker::Root => {}
                (true, Some(_)) => history.add(now, false),
            }
            if self.is_audit {
                history.passages.add(self.service, obstacle);
            }
            records.set_history(&history)
        });
    }
}

fn is_learning(records: &dyn Records) -> bool {
    let is_learning = |slot| records.summary(slot).and_then(|one| one.learning).is_some();
    let slots = records.slots();
    slots.is_ok_and(|slots| slots.into_iter().all(is_learning))
}
