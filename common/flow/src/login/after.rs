//! What waits until the whole stack has succeeded: reporting, learning and a first enrollment.

use super::outcome::Outcome;
use super::request::{Asker, Door, Duty, Login, MustEnroll};
use crate::enroll::{Error, Plan, enroll};
use crate::host::{Message, Place};
use crate::keeping;
use crate::records::history::Happening;
use crate::screen::Screen;
use crate::seat::Key;
use crate::store::{Fault, Found, User};
use crate::task::stage::Stop;

impl Login<'_> {
    /// It takes the outcome, so that one authentication is used once.
    pub fn finish(&self, outcome: Outcome) -> Result<(), MustEnroll> {
        match &outcome {
            Outcome::NotEnrolled(duty) => return self.first_enrollment(*duty),
            Outcome::Granted(_) | Outcome::Exempt => return Ok(()),
            Outcome::Matched(_) | Outcome::Recovered { .. } => self.report(self.welcome(&outcome)),
            Outcome::Mismatched(_, Some(lesson)) => self.learn_miss(lesson),
            // Another module let them in, which says nothing of who they are.
            _ if !self.is_audit => return Ok(()),
            _ => {}
        }
        self.leave_ticket(self.is_audit);
        Ok(())
    }

    /// For a session that rests on an earlier password, at which enrollment was required.
    pub fn resume(&self) -> Result<(), MustEnroll> {
        let has_enrolled = matches!(self.store.find(self.account), Ok(Found::Enrolled(_)));
        if has_enrolled || self.duty() != Duty::Required {
            return Ok(());
        }
        self.first_enrollment(Duty::Required)
    }

    /// After a match or a code.
    fn welcome(&self, outcome: &Outcome) -> Result<(), Error> {
        let Found::Enrolled(user) = self.store.find(self.account)? else {
            return Ok(());
        };
        // Commands come too often for anyone to go on reading, and their output is for scripts too.
        if self.door != Door::Command {
            self.log_if_error(|| self.tell_notices(&*user, outcome));
        }
        if let Outcome::Matched(matched) = outcome {
            self.learn_match(&*user, matched);
        }
        let matched = match outcome {
            _ if self.asker != Asker::Root => return Ok(()),
            Outcome::Matched(matched) => matched,
            // A lesson is what the menu is usually wanted for.
            Outcome::Recovered {
                has_taught: true,
                spent,
                ..
            } if !spent.are_few_left() => return Ok(()),
            _ => return self.menu(&*user, true),
        };
        let codes = user.lock()?.codes()?;
        if !codes.were_issued() {
            self.new_codes(&*user, true)
        } else if codes.left() == 0 {
            self.host.tell(&Message::NoCodesLeft);
            Ok(())
        } else if matched.wants_menu {
            self.menu(&*user, false)
        } else {
            Ok(())
        }
    }

    fn tell_notices(&self, user: &dyn User, outcome: &Outcome) -> Result<(), Fault> {
        let now = self.host.date();
        let records = user.lock()?;
        let before = keeping::or_default(records.history())?;
        let (mut history, mut tries) = (before.clone(), records.tries()?);
        let (failures, latest) = tries.unreported();
        if failures > 0 {
            history.note(Happening::FailedTries, failures, latest);
            tries.mark_reported();
        }
        let mut notices = history.report(now);
        // The failures stay in the count until the history has them.
        let mut kept = Ok(());
        if history != before {
            kept = records.set_history(&history);
            kept = kept.and_then(|()| records.set_tries(&tries));
        }
        drop(records);
        // What this very login has done is no news.
        notices.retain(|notice| match (notice.what, outcome) {
            _ if (notice.told, notice.count) != (0, 1) => true,
            (Happening::CodeUsed, Outcome::Recovered { .. }) => false,
            (Happening::Taught, Outcome::Recovered { has_taught, .. }) => !has_taught,
            _ => true,
        });
        for notice in &notices {
            let ago = now.saturating_sub(notice.date);
            self.host.tell(&Message::Notice(notice, ago));
        }
        kept
    }

    fn first_enrollment(&self, duty: Duty) -> Result<(), MustEnroll> {
        let is_required = duty == Duty::Required;
        // An offer at each sudo in a window would come with a challenge each time.
        let is_fitting = || match self.host.place() {
            Ok(Place::Console) => true,
            Ok(Place::Window | Place::Spare) => self.door != Door::Command,
            Err(_) => false,
        };
        let was_just_offered =
            || self.door == Door::RestartingGreeter && self.take_ticket(true).is_some();
        if duty == Duty::Nothing || (!is_required && (!is_fitting() || was_just_offered())) {
            return Ok(());
        }
        let enrolled = self.offer(is_required);
        let (is_refused, is_enrolled) = (is_required && enrolled.is_err(), enrolled.is_ok());
        self.report(enrolled);
        if is_refused {
            self.notice("must enroll, and did not");
            self.host.tell(&Message::MustEnroll(self.settings_fault));
            return Err(MustEnroll);
        }
        // A whole enrollment ends with a match, and only a trial period takes a short one.
        self.leave_ticket(self.is_audit || !is_enrolled);
        Ok(())
    }

    fn offer(&self, is_required: bool) -> Result<(), Error> {
        let mut plan = Plan::new(self.store, self.account)?;
        (plan.founded, plan.may_stop) = (Some(self.host.date()), self.is_open_trial());
        // Someone may have enrolled since the password, and a password replaces nothing.
        if !plan.is_first() {
            return Err(Error::Taken);
        }
        let enrolled = self.on_stage(|stage| {
            stage.ask(&Screen::Offer { is_required }, &[Key::Enter])?;
            enroll(stage, plan, self.settings, self.host.date())
        })?;
        self.announce(&enrolled, "first login");
        // The enrollment stands without them, and the next match offers them again.
        self.report(self.first_codes());
        Ok(())
    }

    fn first_codes(&self) -> Result<(), Error> {
        match self.store.find(self.account)? {
            Found::Enrolled(user) => self.new_codes(&*user, false),
            _ => Ok(()),
        }
    }

    fn report(&self, result: Result<(), Error>) {
        match result {
            Ok(()) | Err(Error::Stopped(Stop::Escaped)) => {}
            Err(Error::Stopped(Stop::Interrupted)) => self.host.interrupt(),
            Err(error) => {
                self.notice(&format!("after login: {error}"));
                self.host.tell(&Message::Unchanged(&error));
            }
        }
    }
}
