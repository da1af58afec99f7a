//! Which tries are learned, and what vouches for each.

use mousedyn_model::journal::Voucher;

use super::outcome::{Matched, Misses};
use super::request::{Asker, Login};
use crate::host::{Level, Message};
use crate::keeping::{self, Lesson};
use crate::records::enrollment::{Enrollment, Sealable};
use crate::records::history::Happening;
use crate::records::learning::wants_lesson;
use crate::screen::Screen;
use crate::seat::Key;
use crate::store::{Fault, Found, User};
use crate::task::stage::Stop;

/// Seconds for which the question after a code waits.
const ANSWERING: f64 = 30.0;

impl Login<'_> {
    /// Any program of the user's can pose as a locker, so its matches count only in an open trial.
    pub(super) fn learn_match(&self, user: &dyn User, matched: &Matched) {
        let is_open = self.is_open_trial();
        if self.asker != Asker::Root && !is_open {
            return;
        }
        self.learn(|| {
            let (records, lesson) = (user.lock()?, &*matched.lesson);
            // Under a seal no pointer is remembered, so it would be reported at every login.
            if matched.is_new_pointer && lesson.key.is_none() {
                keeping::note(&*records, Happening::NewPointer, self.host.date())?;
            }
            let voucher = match self.is_audit {
                true => trial_voucher(&records.enrollment(lesson.slot)?, is_open, self.host.date()),
                false => Voucher::Match,
            };
            drop(records);
            self.add(user, std::slice::from_ref(lesson), voucher)
        });
    }

    /// Only for an open trial: there the password opens every door anyway, so it can vouch for a miss.
    pub(super) fn learn_miss(&self, lesson: &Lesson) {
        let has_learned = match self.store.find(self.account) {
            Ok(Found::Enrolled(user)) => {
                self.learn(|| self.add(&*user, std::slice::from_ref(lesson), Voucher::Password))
            }
            _ => false,
        };
        self.host.tell(&match has_learned {
            true => Message::MissLearned,
            false => Message::Missed { is_trial: true },
        });
    }

    /// Asks whether the refused tries were the owner's, and says whether they were learned. A
    /// stranger may have made them before the owner came with the code.
    pub(super) fn learn_by_code(&self, user: &dyn User, Misses { lessons, .. }: &Misses) -> bool {
        if lessons.is_empty() || !self.settings.learn {
            return false;
        }
        let answer = self.on_stage(|stage| {
            stage.allow(ANSWERING);
            let question = Screen::WereTheyYours(lessons.len());
            stage.ask_with_care(&question, &[Key::YES, Key::NO])
        });
        if matches!(answer, Err(Stop::Interrupted)) {
            self.host.interrupt();
        }
        answer.is_ok_and(|answer| answer == Key::YES)
            && self.learn(|| {
                keeping::note(&*user.lock()?, Happening::Taught, self.host.date())?;
                self.add(user, lessons, Voucher::Code)
            })
    }

    /// A trial period that learns, on a machine at which no door enforces the task.
    pub(super) fn is_open_trial(&self) -> bool {
        self.is_audit && self.settings.learn && !self.host.is_enforcing()
    }

    fn add(&self, user: &dyn User, lessons: &[Lesson], voucher: Voucher) -> Result<(), Fault> {
        let (date, rng) = (self.host.date(), &mut self.host.rng());
        keeping::learn(&*user.lock()?, lessons, voucher, date, rng)
    }

    fn learn(&self, steps: impl FnOnce() -> Result<(), Fault>) -> bool {
        let log = |fault: &Fault| {
            self.host
                .log(Level::Error, &format!("nothing learned: {fault}"))
        };
        self.settings.learn && steps().inspect_err(log).is_ok()
    }
}

/// For a match in a trial period.
fn trial_voucher(enrollment: &Enrollment, is_open: bool, date: u64) -> Voucher {
    match &enrollment.journal {
        Sealable::Open(journal) if is_open && wants_lesson(journal, date) => Voucher::Password,
        _ if enrollment.password_lessons() > 0 => Voucher::TrialMatch,
        _ => Voucher::Match,
    }
}
