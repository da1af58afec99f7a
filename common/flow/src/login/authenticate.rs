//! From the user's name to one outcome.

use super::outcome::{End, Matched, Obstacle, Outcome};
use super::request::{Asker, Duty, Login};
use crate::host::{Level, Message};
use crate::keeping;
use crate::records::codes::Spent;
use crate::records::history::Happening;
use crate::store::{Fault, Found, User};

impl Login<'_> {
    /// Logs the outcome, and tells the person what they need to know of it.
    pub fn authenticate(&self) -> Outcome {
        let outcome = match self.store.find(self.account) {
            Err(fault) => Outcome::BadStore(fault),
            Ok(Found::Nobody) => self.not_enrolled(),
            Ok(Found::Namesake(user, misfit)) => {
                self.conclude(&*user, Err(End::Final(Outcome::Namesake(misfit))))
            }
            Ok(Found::Renamed(user, misfit)) => {
                self.conclude(&*user, Err(End::Blocked(Obstacle::Renamed(misfit))))
            }
            Ok(Found::Enrolled(user)) => self.conclude(&*user, self.tasks(&*user)),
        };
        let mode = if self.is_audit { " (audit only)" } else { "" };
        self.host.log(outcome.level(), &format!("{outcome}{mode}"));
        // The usual word on a miss is about recovery codes.
        let is_moot = self.asker == Asker::Rehearsal && matches!(outcome, Outcome::Mismatched(_));
        if let Some(message) = outcome.message(self.is_audit).filter(|_| !is_moot) {
            self.host.tell(&message);
        }
        outcome
    }

    fn not_enrolled(&self) -> Outcome {
        if let Some(fault) = self.settings_fault {
            self.host.log(Level::Error, &fault.to_string());
        }
        let duty = self.duty();
        match (duty == Duty::Required).then(|| self.host.note_overdue()) {
            Some(Err(fault)) => Outcome::Unwritable(fault),
            _ => Outcome::NotEnrolled(duty),
        }
    }

    fn conclude(&self, user: &dyn User, ended: Result<Matched, End>) -> Outcome {
        let outcome = match ended {
            Ok(matched) => Outcome::Matched(matched),
            Err(End::Final(outcome)) => outcome,
            Err(End::Blocked(why)) if self.is_audit => Outcome::NoCode(why),
            Err(End::Blocked(why)) => self.recover(user, why),
        };
        self.tally(user, &outcome);
        outcome
    }

    fn tasks(&self, user: &dyn User) -> Result<Matched, End> {
        let writable = user.lock().and_then(|records| records.check_writable());
        writable.map_err(|fault| End::Final(Outcome::refusal(fault)))?;
        let place = self.host.place();
        let place = place.map_err(|place| End::Blocked(Obstacle::NotLocal(place)))?;
        if let Some(fault) = self.settings_fault {
            return Err(End::Blocked(Obstacle::File(fault.clone())));
        }
        let caches = keeping::usable(&*user.lock()?)?;
        self.tries(user, &caches, place)
    }

    fn recover(&self, user: &dyn User, why: Obstacle) -> Outcome {
        if !matches!(why, Obstacle::Escaped) {
            self.host.tell(&Message::NoTask(&why));
        }
        let is_asked = self.asker != Asker::Rehearsal;
        let Some(typed) = is_asked.then(|| self.host.ask_for_code()).flatten() else {
            return Outcome::NoCode(why);
        };
        match self.spend(user, &typed) {
            Ok(Some(spent)) => {
                self.unless_failed(|| keeping::end_wait(&*user.lock()?));
                Outcome::Recovered { spent, why }
            }
            Ok(None) => Outcome::WrongCode(why),
            Err(fault) => Outcome::refusal(fault),
        }
    }

    /// `None` for a code that is wrong or used.
    pub(super) fn spend(&self, user: &dyn User, typed: &str) -> Result<Option<Spent>, Fault> {
        let records = user.lock()?;
        let mut codes = records.codes()?;
        let spent = codes.spend(typed);
        if spent.is_some() {
            records.set_codes(&codes)?;
            let date = self.host.date();
            self.unless_failed(|| keeping::note(&*records, Happening::CodeUsed, date));
        }
        Ok(spent)
    }
}
