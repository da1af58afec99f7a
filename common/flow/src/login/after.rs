//! What waits until the whole stack has succeeded: reporting, learning and a first enrollment.

use mousedyn_model::journal::Voucher;

use super::outcome::{Matched, Outcome};
use super::request::{Asker, Duty, Login, MustEnroll};
use crate::enroll::{Error, Plan, enroll};
use crate::host::{Level, Message, Place};
use crate::keeping;
use crate::records::history::Happening;
use crate::screen::Screen;
use crate::seat::Key;
use crate::store::{Fault, Found, User};
use crate::task::stage::Stop;

impl Login<'_> {
    /// It takes the outcome, so that one authentication is used once.
    pub fn finish(&self, outcome: Outcome) -> Result<(), MustEnroll> {
        match outcome {
            Outcome::NotEnrolled(duty) => return self.first_enrollment(duty),
            Outcome::Matched(matched) => self.report(self.welcome(Some(&matched))),
            Outcome::Recovered { .. } => self.report(self.welcome(None)),
            // Another module let them in, which says nothing of who they are.
            _ => {}
        }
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

    /// Without a match, a recovery code let them in.
    fn welcome(&self, matched: Option<&Matched>) -> Result<(), Error> {
        let Found::Enrolled(user) = self.store.find(self.account)? else {
            return Ok(());
        };
        self.unless_failed(|| self.tell_notices(&*user, matched.is_none()));
        if self.asker != Asker::Root {
            return Ok(());
        }
        let Some(matched) = matched else {
            return self.menu(&*user, true);
        };
        if self.settings.learn
            && let Err(fault) = self.learn(&*user, matched)
        {
            let line = format!("nothing learned: {fault}");
            self.host.log(Level::Error, &line);
        }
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

    fn learn(&self, user: &dyn User, matched: &Matched) -> Result<(), Fault> {
        let (records, date) = (user.lock()?, self.host.date());
        // Under a seal no pointer is remembered, so it would be reported at every login.
        if matched.is_new_pointer && matched.lesson.key.is_none() {
            keeping::note(&*records, Happening::NewPointer, date)?;
        }
        let rng = &mut self.host.rng();
        keeping::learn(&*records, &matched.lesson, Voucher::Match, date, rng)
    }

    fn tell_notices(&self, user: &dyn User, has_used_code: bool) -> Result<(), Fault> {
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
        notices.retain(|notice| {
            let is_own = has_used_code && (notice.told, notice.count) == (0, 1);
            !(is_own && notice.what == Happening::CodeUsed)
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
        let is_fitting = || self.host.place().is_ok_and(|place| place != Place::Window);
        if duty == Duty::Nothing || (!is_required && !is_fitting()) {
            return Ok(());
        }
        let enrolled = self.offer(is_required);
        let is_refused = is_required && enrolled.is_err();
        self.report(enrolled);
        if is_refused {
            self.host.log(Level::Notice, "must enroll, and did not");
            self.host.tell(&Message::MustEnroll(self.settings_fault));
            return Err(MustEnroll);
        }
        Ok(())
    }

    fn offer(&self, is_required: bool) -> Result<(), Error> {
        let mut plan = Plan::new(self.store, self.account)?;
        plan.founded = Some(self.host.date());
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
            Ok(()) | Err(Error::Stopped(Stop::Escaped | Stop::Interrupted)) => {}
            Err(error) => {
                let line = format!("after login: {error}");
                self.host.log(Level::Notice, &line);
                self.host.tell(&Message::Unchanged(&error));
            }
        }
    }
}
