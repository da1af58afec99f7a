//! The tries that one password brings, on one unbroken screen, and the count of each.

use mousedyn_model::replay::Fingerprint;
use mousedyn_model::verifier::{FEWEST, Reason, Verdict};

use super::outcome::{End, Matched, Misses, Obstacle, Outcome};
use super::request::{Asker, Login};
use crate::host::{Message, Place};
use crate::keeping::{self, Lesson};
use crate::records::enrollment::Cache;
use crate::records::fit::{Fit, best_fit};
use crate::records::tries::{Tries, Try};
use crate::screen::{Escape, Note};
use crate::store::{Fault, User};
use crate::task::greeting::Greeting;
use crate::task::stage::{SETTLE, Stage};
use crate::task::verdict::Attempt;

impl Login<'_> {
    pub(super) fn tries(
        &self,
        user: &dyn User,
        caches: &[Cache],
        misses: &mut Misses,
    ) -> Result<Matched, End> {
        let mut tries = self.check_wait(user)?;
        // Without a wait, it would be a free place to practise for the doors that enforce, and to
        // collect lucky matches that their template learns.
        if self.is_audit && self.host.is_enforcing() {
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
            asking: self.host.asking(),
            has_menu: self.asker == Asker::Root && !self.is_audit,
            ..Greeting::default()
        };
        let ended = self.on_stage(|stage| {
            self.debug(&format!("pointers: {:?}", stage.seat.devices()));
            stage.escape = escape;
            // The screen may have switched in the middle of a click that was meant for the desktop.
            if self.host.place() == Ok(Place::Spare) {
                stage.pick_afresh(SETTLE);
            }
            loop {
                stage.tries_left = (tries.counted() > 0).then(|| left.min(tries.left()));
                let one = |stage: &mut Stage<'_>| {
                    self.one_try(stage, user, caches, &mut greeting, misses)
                };
                let missed = match stage.with_any_pointer(one) {
                    Err(End::Final(missed @ Outcome::Mismatched(..))) => missed,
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

    fn one_try(
        &self,
        stage: &mut Stage<'_>,
        user: &dyn User,
        caches: &[Cache],
        greeting: &mut Greeting,
        misses: &mut Misses,
    ) -> Result<Matched, End> {
        let (mut hand, cache) = greeting.show(stage, caches, self.settings)?;
        let seen = user.lock()?.seen()?.all();
        stage.allow(self.settings.timeout.get().into());
        let mut attempt = Attempt::new(cache, self.settings.strictness, &seen);
        let mut own_try = None::<Try>;
        // On disk before any match is possible, so that killing the login does not undo it.
        let count = || {
            own_try = self.with_tries(user, Tries::begin)?;
            self.host.note_try(own_try.is_some());
            Ok::<_, End>(())
        };
        let ended = attempt.run(stage, &mut hand, count);
        self.host.note_try(false);
        let ended = ended.inspect_err(|_| {
            self.log_if_error(|| remember(user, &attempt.made, own_try.is_some()));
        })?;
        if let Some(score) = ended.score {
            let threshold = ended.threshold;
            self.debug(&format!("score {score:.2}, threshold {threshold:.2}"));
        }
        let lesson = Lesson {
            slot: cache.summary.slot(),
            enrolled: cache.summary.enrolled,
            name: hand.device.name.clone(),
            speed: hand.speed,
            movements: ended.movements[ended.unsteady..].to_vec(),
            key: ended.key,
        };
        let proof = match ended.verdict {
            Verdict::Matched(proof) => proof,
            Verdict::Mismatched(reason) => {
                self.log_if_error(|| remember(user, &attempt.made, true));
                self.end_grants();
                // A secret path's refusal does not say whether the path was right.
                let is_sound = reason == Reason::Unlike && !cache.summary.additions.secret;
                let is_whole = lesson.movements.len() >= FEWEST;
                let mut lesson = (is_sound && is_whole).then_some(lesson);
                let of_trial = lesson.take_if(|_| self.is_open_trial()).map(Box::new);
                misses.lessons.extend(lesson);
                misses.count += u32::from(own_try.is_some());
                greeting.last = Some(hand);
                return Err(End::Final(Outcome::Mismatched(reason, of_trial)));
            }
        };
        if let Some(own) = own_try {
            self.log_if_error(|| change_tries(user, |tries| tries.pass(own)));
        }
        // A match that is not remembered could be played again, so it admits nobody.
        if let Some(key) = &lesson.key {
            let rng = &mut self.host.rng();
            keeping::remember_sealed(&*user.lock()?, lesson.slot, &attempt.made, key, rng)?;
        } else {
            remember(user, &attempt.made, true)?;
        }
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
}

pub(super) fn change_tries<T>(
    user: &dyn User,
    change: impl FnOnce(&mut Tries) -> T,
) -> Result<T, Fault> {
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
