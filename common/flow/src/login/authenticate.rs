//! From the user's name to one outcome.

use mousedyn_model::device::Kind;
use mousedyn_model::replay::Fingerprint;
use mousedyn_model::verifier::Verdict;

use super::outcome::{Matched, Obstacle, Outcome};
use super::request::{Duty, Login};
use crate::host::{Level, Message};
use crate::keeping;
use crate::records::codes::Spent;
use crate::records::enrollment::Cache;
use crate::records::history::Happening;
use crate::records::sealed::PathKey;
use crate::records::tries::{Tries, Try};
use crate::screen::{Escape, Note};
use crate::seat;
use crate::store::{Cause, Fault, Found, User};
use crate::task::greeting::Greeting;
use crate::task::stage::Stop;
use crate::task::verdict::Go;

/// Why a task gave no match.
enum End {
    Final(Outcome),
    Blocked(Obstacle),
}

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
        if let Some(message) = outcome.message(self.is_audit) {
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
        writable.map_err(|fault| End::Final(refusal(fault)))?;
        let local = self.host.check_local();
        local.map_err(|place| End::Blocked(Obstacle::NotLocal(place)))?;
        if let Some(fault) = self.settings_fault {
            return Err(End::Blocked(Obstacle::File(fault.clone())));
        }
        let caches = keeping::usable(&*user.lock()?)?;
        let mut greeting = Greeting::default();
        for _ in 1..self.settings.max_tries.get() {
            match self.task(user, &caches, &mut greeting) {
                Err(End::Final(missed @ Outcome::Mismatched(_))) => {
                    self.host.log(missed.level(), &missed.to_string());
                    self.tally(user, &missed);
                    greeting.note = Some(Note::Missed);
                }
                other => return other,
            }
        }
        self.task(user, &caches, &mut greeting)
    }

    fn task(
        &self,
        user: &dyn User,
        caches: &[Cache],
        greeting: &mut Greeting,
    ) -> Result<Matched, End> {
        self.with_tries(user, |tries, now| {
            self.debug(&format!("{} failed tries are counted", tries.counted()));
            tries.follow_clock(now);
            Some(tries.wait(now))
                .filter(|wait| *wait > 0)
                .map_or(Ok(()), Err)
        })?;
        let (mut own_try, mut made) = (None::<Try>, Vec::new());
        let ended = self.on_stage(|stage| {
            self.debug(&format!("pointers: {:?}", stage.seat.devices()));
            stage.escape = if self.is_audit {
                Escape::Skip
            } else {
                Escape::Code
            };
            let (mut hand, cache) = greeting.show(stage, caches, self.settings)?;
            let seen = user.lock()?.seen()?.all();
            stage.allow(self.settings.timeout.get().into());
            let mut go = Go::new(cache, self.settings.strictness, &seen);
            // On disk before any match is possible, so that killing the login does not undo it.
            let count = || self.with_tries(user, Tries::begin).map(|own| own_try = own);
            let ended = go.make(stage, &mut hand, count);
            made = go.made;
            ended.map(|ended| (ended, hand.kind))
        });
        let (ended, device) = ended.inspect_err(|_| {
            self.unless_failed(|| remember(user, &made, own_try.is_some()));
        })?;
        if let Some(score) = ended.score {
            let threshold = ended.threshold;
            self.debug(&format!("score {score:.2}, threshold {threshold:.2}"));
        }
        let proof = match ended.verdict {
            Verdict::Matched(proof) => proof,
            Verdict::Mismatched(reason) => {
                self.unless_failed(|| remember(user, &made, true));
                return Err(End::Final(Outcome::Mismatched(reason)));
            }
        };
        if let Some(own) = own_try {
            self.unless_failed(|| change_tries(user, |tries| tries.pass(own)));
        }
        // A match that is not remembered could be played again, so it admits nobody.
        self.remember_match(user, device, &made, ended.key.as_ref())?;
        Ok(Matched {
            proof,
            device,
            movements: ended.movements,
            key: ended.key,
            wants_menu: greeting.wants_menu,
        })
    }

    fn recover(&self, user: &dyn User, why: Obstacle) -> Outcome {
        if !matches!(why, Obstacle::Escaped) {
            self.host.tell(&Message::NoTask(&why));
        }
        let Some(typed) = self.host.ask_for_code() else {
            return Outcome::NoCode(why);
        };
        match self.spend(user, &typed) {
            Ok(Some(spent)) => {
                self.unless_failed(|| keeping::end_wait(&*user.lock()?));
                Outcome::Recovered { spent, why }
            }
            Ok(None) => Outcome::WrongCode(why),
            Err(fault) => refusal(fault),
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

    /// `change` gives the seconds to wait, if there is a wait. A trial period has no count.
    fn with_tries<T>(
        &self,
        user: &dyn User,
        change: impl FnOnce(&mut Tries, u64) -> Result<T, u64>,
    ) -> Result<Option<T>, End> {
        if self.is_audit {
            return Ok(None);
        }
        let now = self.host.date();
        let (changed, failures) =
            change_tries(user, |tries| (change(tries, now), tries.counted()))?;
        let wait = |seconds| End::Blocked(Obstacle::Wait { failures, seconds });
        changed.map(Some).map_err(wait)
    }

    fn remember_match(
        &self,
        user: &dyn User,
        device: Kind,
        made: &[Fingerprint],
        key: Option<&PathKey>,
    ) -> Result<(), Fault> {
        let Some(key) = key else {
            return remember(user, made, true);
        };
        keeping::remember_sealed(&*user.lock()?, device, made, key, &mut self.host.rng())
    }

    /// Keeps the pass rate. A trial period counts whatever enforcement would have turned away.
    fn tally(&self, user: &dyn User, outcome: &Outcome) {
        let is_match = matches!(outcome, Outcome::Matched(_));
        let is_verdict = is_match || matches!(outcome, Outcome::Mismatched(_));
        if !is_verdict && !self.is_audit {
            return;
        }
        self.unless_failed(|| {
            let records = user.lock()?;
            let mut history = keeping::or_default(records.history())?;
            match self.is_audit && is_verdict {
                true => history.add_trial(self.host.date(), is_match),
                false => history.add(self.host.date(), is_match),
            }
            records.set_history(&history)
        });
    }
}

impl From<Stop> for End {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Escaped => Self::Blocked(Obstacle::Escaped),
            Stop::Missing(_)
            | Stop::Seat(seat::Error::TooSmall { .. } | seat::Error::System { .. }) => {
                Self::Blocked(Obstacle::Seat(stop))
            }
            Stop::Interrupted
            | Stop::TimedOut
            | Stop::Unplugged
            | Stop::Seat(seat::Error::SwitchedAway) => Self::Final(Outcome::Stopped(stop)),
        }
    }
}

/// A code may still work where the task's own records do not.
impl From<Fault> for End {
    fn from(fault: Fault) -> Self {
        match fault.cause {
            Cause::Untrusted => Self::Final(Outcome::BadStore(fault)),
            Cause::Damaged | Cause::Denied | Cause::Disk => Self::Blocked(Obstacle::File(fault)),
        }
    }
}

fn refusal(fault: Fault) -> Outcome {
    match fault.cause {
        Cause::Untrusted => Outcome::BadStore(fault),
        Cause::Damaged | Cause::Denied | Cause::Disk => Outcome::Unwritable(fault),
    }
}

fn change_tries<T>(user: &dyn User, change: impl FnOnce(&mut Tries) -> T) -> Result<T, Fault> {
    let records = user.lock()?;
    let before = records.tries()?;
    let mut tries = before;
    let result = change(&mut tries);
    if tries != before {
        records.set_tries(&tries)?;
    }
    Ok(result)
}

fn remember(user: &dyn User, made: &[Fingerprint], is_judged: bool) -> Result<(), Fault> {
    if made.is_empty() {
        return Ok(());
    }
    let records = user.lock()?;
    let mut seen = records.seen()?;
    seen.add(made, is_judged);
    records.set_seen(&seen)
}
