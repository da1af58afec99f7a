//! From the user's name to one outcome.

use zeroize::Zeroizing;

use super::outcome::{End, Misses, Obstacle, Outcome};
use super::request::{Asker, Door, Duty, Login};
use super::tries::change_tries;
use crate::host::{Level, Message, Place};
use crate::keeping;
use crate::records::codes::Spent;
use crate::records::history::Happening;
use crate::screen::Trouble;
use crate::store::{Fault, Found, User};
use crate::task::stage::Stop;

/// The times that a recovery code can be typed for one password.
const TYPINGS: usize = 3;

pub(super) enum NoCode {
    NotGiven,
    Wrong,
}

impl Login<'_> {
    /// Logs the outcome, and tells the person what they need to know of it.
    pub fn authenticate(&self) -> Outcome {
        let mut misses = Misses::default();
        let (user, ended) = match self.store.find(self.account) {
            Err(fault) => return self.announce_outcome(Outcome::BadStore(fault)),
            Ok(Found::Nobody) => return self.announce_outcome(self.not_enrolled()),
            Ok(Found::Namesake(user, misfit)) => (user, End::Final(Outcome::Namesake(misfit))),
            Ok(Found::Renamed(user, misfit)) => match self.greeters_ticket() {
                Some(granted) => (user, End::Final(Outcome::Granted(granted))),
                None => (user, End::Blocked(Obstacle::Renamed(misfit))),
            },
            Ok(Found::Enrolled(user)) => {
                let ended = self.tasks(&*user, &mut misses);
                (user, ended.map_or_else(|end| end, End::Final))
            }
        };
        let outcome = match ended {
            End::Final(outcome) => outcome,
            End::Blocked(why) if self.is_audit => Outcome::NoCode(why),
            End::Blocked(why) => self.recover(&*user, why, &misses),
        };
        self.tally(&*user, &outcome);
        match &outcome {
            Outcome::Matched(_) | Outcome::Recovered { .. } => {
                if misses.count > 0 {
                    self.log_if_error(|| change_tries(&*user, |tries| tries.forgive(misses.count)));
                }
                self.grant();
            }
            Outcome::WrongCode(_) => self.end_grants(),
            Outcome::Stopped(Stop::Interrupted) => self.host.interrupt(),
            _ => {}
        }
        self.announce_outcome(outcome)
    }

    fn announce_outcome(&self, outcome: Outcome) -> Outcome {
        let mode = if self.is_audit { " (audit only)" } else { "" };
        self.host.log(outcome.level(), &format!("{outcome}{mode}"));
        let message = match outcome {
            // The usual word on a miss is about recovery codes.
            Outcome::Mismatched(..) if self.asker == Asker::Rehearsal => None,
            _ => outcome.message(self.is_audit),
        };
        message.iter().for_each(|message| self.host.tell(message));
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

    fn tasks(&self, user: &dyn User, misses: &mut Misses) -> Result<Outcome, End> {
        let is_exempt = self.settings.exempt_remote && self.asker != Asker::Rehearsal;
        if is_exempt && self.host.is_remote_session() {
            return Ok(Outcome::Exempt);
        }
        if let Some(granted) = self.greeters_ticket() {
            return Ok(Outcome::Granted(granted));
        }
        let writable = user.lock().and_then(|records| records.check_writable());
        writable.map_err(|fault| End::Final(Outcome::refusal(fault)))?;
        let place = self.host.place();
        place.map_err(|place| End::Blocked(Obstacle::NotLocal(place)))?;
        if let Some(fault) = self.settings_fault {
            return Err(End::Blocked(Obstacle::File(fault.clone())));
        }
        if let Some(granted) = self.commands_grant()? {
            return Ok(Outcome::Granted(granted));
        }
        let caches = keeping::usable(&*user.lock()?)?;
        self.tries(user, &caches, misses).map(Outcome::Matched)
    }

    fn recover(&self, user: &dyn User, why: Obstacle, misses: &Misses) -> Outcome {
        // With no pointer there may be no keyboard either, and a command has a prompt of its own.
        if let Obstacle::Seat(Stop::Missing(trouble)) = &why
            && (matches!(trouble, Trouble::Still(_)) || self.door == Door::Command)
            && self.host.place() == Ok(Place::Spare)
        {
            self.host.give_up_place();
        }
        if !matches!(why, Obstacle::Escaped) {
            self.host.tell(&Message::NoTask(&why));
        }
        if self.asker == Asker::Rehearsal {
            return Outcome::NoCode(why);
        }
        match self.take_code(user) {
            Ok(Ok(spent)) => {
                self.log_if_error(|| keeping::end_wait(&*user.lock()?));
                let has_taught = self.learn_by_code(user, misses);
                Outcome::Recovered {
                    spent,
                    why,
                    has_taught,
                }
            }
            Ok(Err(NoCode::Wrong)) => Outcome::WrongCode(why),
            Ok(Err(NoCode::NotGiven)) => Outcome::NoCode(why),
            Err(fault) => Outcome::refusal(fault),
        }
    }

    /// Asks again after a wrong code. Some programs answer every prompt with the password, so the
    /// same answer twice is the end.
    pub(super) fn take_code(&self, user: &dyn User) -> Result<Result<Spent, NoCode>, Fault> {
        let mut wrong = None::<Zeroizing<String>>;
        for _ in 0..TYPINGS {
            let typed = self.host.ask_for_code();
            let Some(typed) = typed.filter(|typed| wrong.as_ref() != Some(typed)) else {
                break;
            };
            if let Some(spent) = self.spend(user, &typed)? {
                return Ok(Ok(spent));
            }
            self.host.tell(&Message::WrongCode);
            wrong = Some(typed);
        }
        Ok(Err(wrong.map_or(NoCode::NotGiven, |_| NoCode::Wrong)))
    }

    /// `None` for a code that is wrong or used.
    fn spend(&self, user: &dyn User, typed: &str) -> Result<Option<Spent>, Fault> {
        let records = user.lock()?;
        let mut codes = records.codes()?;
        let spent = codes.spend(typed);
        if spent.is_some() {
            records.set_codes(&codes)?;
            let date = self.host.date();
            self.log_if_error(|| keeping::note(&*records, Happening::CodeUsed, date));
        }
        Ok(spent)
    }
}
