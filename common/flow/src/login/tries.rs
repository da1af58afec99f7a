//! The tries that one password brings, on one unbroken screen, and the count of each.

use mousedyn_model::replay::Fingerprint;
use mousedyn_model::verifier::Verdict;

use super::outcome::{End, Matched, Obstacle, Outcome};
use super::request::{Asker, Login};
use crate::host::{Message, Place};
use crate::keeping::{self, Lesson};
use crate::records::enrollment::Cache;
use crate::records::fit::{Fit, best_fit};
use crate::records::tries::{Tries, Try};
use crate::screen::{Escape, Note, Screen};
use crate::store::{Fault, User};
use crate::task::greeting::Greeting;
use crate::task::stage::{SETTLE, Stage};
use crate::task::verdict::Go;

/// Seconds that a spare console waits for its first key or click.
const CONSENT: f64 = 30.0;

impl Login<'_> {
    pub(super) fn tries(
        &self,
        user: &dyn User,
        caches: &[Cache],
        place: Place,
    ) -> Result<Matched, End> {
        let mut tries = self.check_wait(user)?;
        // No password comes before it, so it would be a free place to practise for other doors.
        if self.is_audit && self.asker != Asker::Root {
            let history = keeping::or_default(user.lock()?.history())?;
            if let (failures, seconds @ 1..) = history.trial_wait(self.host.date()) {
                return Err(End::Blocked(Obstacle::Wait { failures, seconds }));
            }
        }
        // A trial period turns nobody away, so it has no reason to ask again.
        let (mut left, escape) = match self.asker {
            _ if self.is_audit => (1, Escape::Skip),
            Asker::Rehearsal => (1, Escape::Stop),
            Asker::Root | Asker::Locker => (self.settings.max_tries.get(), Escape::Code),
        };
        let mut greeting = Greeting {
            has_menu: self.asker == Asker::Root && !self.is_audit,
            ..Greeting::default()
        };
        let ended = self.on_stage(|stage| {
            self.debug(&format!("pointers: {:?}", stage.seat.devices()));
            stage.escape = escape;
            if place == Place::Spare {
                stage.allow(CONSENT);
                stage.settle(&Screen::Consent)?;
                stage.pause(&Screen::Consent)?;
                stage.pick_afresh(0.0);
            }
            loop {
                stage.tries_left = (tries.counted() > 0).then(|| left.min(tries.left()));
                let one = |stage: &mut Stage<'_>| self.one_try(stage, user, caches, &mut greeting);
                let missed = match stage.with_any_pointer(one) {
                    Err(End::Final(missed @ Outcome::Mismatched(_))) => missed,
                    other => return other,
                };
                left -= 1;
                let next = self.check_wait(user);
                if left == 0 && !matches!(next, Err(End::Blocked(Obstacle::Wait { .. }))) {
                    return Err(End::Final(missed));
                }
                self.host.log(missed.level(), &missed.to_string());
                self.tally(user, &missed);
                greeting.note = Some(Note::Missed);
                tries = next?;
                // The hand is still moving, and would take the news away before it is read.
                stage.pick_afresh(SETTLE);
            }
        });
        if greeting.note == Some(Note::Missed)
            && matches!(ended, Err(End::Blocked(Obstacle::Wait { .. })))
        {
            self.host.tell(&Message::MissedLast);
        }
        ended
    }

    /// Keeps the pass rate. A trial period counts whatever enforcement would have turned away.
    pub(super) fn tally(&self, user: &dyn User, outcome: &Outcome) {
        let is_match = matches!(outcome, Outcome::Matched(_));
        let is_verdict = is_match || matches!(outcome, Outcome::Mismatched(_));
        // Any program of the user's could bring about the rest as often as it liked.
        if !is_verdict && (!self.is_audit || self.asker != Asker::Root) {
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

    fn one_try(
        &self,
        stage: &mut Stage<'_>,
        user: &dyn User,
        caches: &[Cache],
        greeting: &mut Greeting,
    ) -> Result<Matched, End> {
        let (mut hand, cache) = greeting.show(stage, caches, self.settings)?;
        let seen = user.lock()?.seen()?.all();
        stage.allow(self.settings.timeout.get().into());
        let mut go = Go::new(cache, self.settings.strictness, &seen);
        let mut own_try = None::<Try>;
        // On disk before any match is possible, so that killing the login does not undo it.
        let count = || {
            own_try = self.with_tries(user, Tries::begin)?;
            self.host.note_try(own_try.is_some());
            Ok::<_, End>(())
        };
        let ended = go.make(stage, &mut hand, count);
        self.host.note_try(false);
        let ended = ended.inspect_err(|_| {
            self.unless_failed(|| remember(user, &go.made, own_try.is_some()));
        })?;
        if let Some(score) = ended.score {
            let threshold = ended.threshold;
            self.debug(&format!("score {score:.2}, threshold {threshold:.2}"));
        }
        let proof = match ended.verdict {
            Verdict::Matched(proof) => proof,
            Verdict::Mismatched(reason) => {
                self.unless_failed(|| remember(user, &go.made, true));
                greeting.last = Some(hand);
                return Err(End::Final(Outcome::Mismatched(reason)));
            }
        };
        if let Some(own) = own_try {
            self.unless_failed(|| change_tries(user, |tries| tries.pass(own)));
        }
        let lesson = Lesson {
            slot: cache.summary.slot(),
            enrolled: cache.summary.enrolled,
            name: hand.device.name.clone(),
            speed: hand.speed,
            movements: ended
                .movements
                .iter()
                .skip(ended.unsteady)
                .cloned()
                .collect(),
            key: ended.key,
        };
        // A match that is not remembered could be played again, so it admits nobody.
        self.remember_match(user, &lesson, &go.made)?;
        Ok(Matched {
            proof,
            device: hand.device.kind,
            movements: ended.movements.len(),
            lesson: lesson.into(),
            is_new_pointer: matches!(best_fit(caches, &hand.device), Some((_, Fit::Unknown))),
            wants_menu: greeting.wants_menu,
        })
    }

    /// Gives the count, if a try may start now.
    fn check_wait(&self, user: &dyn User) -> Result<Tries, End> {
        let tries = self.with_tries(user, |tries, now| {
            self.debug(&format!("{} failed tries are counted", tries.counted()));
            tries.follow_clock(now);
            match tries.wait(now) {
                0 => Ok(*tries),
                wait => Err(wait),
            }
        });
        Ok(tries?.unwrap_or_default())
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
        lesson: &Lesson,
        made: &[Fingerprint],
    ) -> Result<(), Fault> {
        let Some(key) = &lesson.key else {
            return remember(user, made, true);
        };
        keeping::remember_sealed(&*user.lock()?, lesson.slot, made, key, &mut self.host.rng())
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
