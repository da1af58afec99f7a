//! Judges one user's actions as they come, and learns from those that it is sure of.
//!
//! It has no clock and touches no file, so a replay runs exactly what the service runs. All times
//! are seconds on the clock of the actions.

mod probation;
mod profile;
mod strays;
mod trust;
mod windows;

use std::mem;

use mousedyn_model::device::Kind;
use mousedyn_model::template::Strictness;

use self::probation::Probation;
use self::profile::Lesson;
pub use self::profile::{Profile, Source};
pub use self::strays::Outlook;
use self::strays::Stray;
pub use self::trust::Trust;
use self::windows::Windows;
use crate::action::Action;
use crate::opinion::Opinion;

/// In this many seconds without input, the seat may have changed hands.
pub const PAUSE: f64 = 60.0;
/// After this many seconds without input, whoever comes back cannot vouch for whoever left.
const ABSENCE: f64 = 300.0;
/// An owner who unlocks within this many seconds of an alarm was at the seat. It is time enough
/// for a password and mousedyn's task.
const QUICK: f64 = 40.0;

#[derive(Clone)]
pub struct Watcher {
    profile: Profile,
    strictness: Strictness,
    trust: Trust,
    windows: Windows,
    probation: Probation,
    spell: Spell,
    alarm: Option<Alarm>,
    /// Alarms that nobody has vouched for.
    unexplained: u32,
    /// When the latest action ended.
    latest: f64,
    lessons: u64,
}

/// The input since the owner was last recognised. No pause lies within it, so it is one person's.
#[derive(Clone, Default)]
struct Spell {
    slices: Probation,
    stray: Stray,
    /// The sources whose next slice began before the pause.
    straddling: Vec<Source>,
    has_raised_alarm: bool,
}

/// The latest alarm, kept in case the owner says that it was false.
#[derive(Clone)]
struct Alarm {
    spell: Spell,
    time: f64,
    /// Whether a quick unlock would still show that the owner was at the seat.
    awaits_unlock: bool,
}

impl Watcher {
    pub fn new(profile: Profile, strictness: Strictness) -> Self {
        Self {
            trust: Trust::full(strictness, profile.strays.patience(strictness)),
            windows: Windows::new(&profile),
            profile,
            strictness,
            probation: Probation::default(),
            spell: Spell::default(),
            alarm: None,
            unexplained: 0,
            latest: 0.0,
            lessons: 0,
        }
    }

    /// True if the action completes a slice after which no trust is left. The caller then goes on
    /// with [`Self::raise_alarm`]. `kind` matters only to a stroke.
    pub fn observe(&mut self, kind: Kind, action: &Action) -> bool {
        self.mind_gap(action);
        let Some(lesson) = self.windows.gather(kind, action) else {
            return false;
        };
        let source = lesson.source();
        let score = self.opinion(source).map(|opinion| opinion.score);
        if let Some(score) = score {
            self.trust.weigh(score, self.windows.fill(source));
            self.spell.stray.follow(self.trust);
        }
        self.consider(lesson, score);
        score.is_some() && self.trust.level() == 0.0
    }

    /// Learns an action without judging it, on an administrator's word.
    pub fn teach(&mut self, kind: Kind, action: &Action) {
        if let Some(lesson) = self.windows.gather(kind, action) {
            self.learn(lesson);
        }
    }

    /// Trust ran out, and the screen may or may not be locked. Half of the doubt stays, so that
    /// another alarm takes new evidence.
    pub fn raise_alarm(&mut self) {
        self.spell.has_raised_alarm = true;
        self.alarm = Some(Alarm {
            spell: self.spell.clone(),
            time: self.latest,
            awaits_unlock: true,
        });
        self.unexplained += 1;
        self.trust.halve();
        self.drop_unlearned();
    }

    /// The owner has unlocked the screen. Says whether that showed the latest alarm to be false.
    pub fn unlock(&mut self, time: f64) -> bool {
        let was_false = self.awaits_unlock(time) && self.vouch();
        self.log_in(time);
        was_false
    }

    /// The owner has authenticated, and need not be who was judged until now.
    pub fn log_in(&mut self, time: f64) {
        self.interrupt();
        self.drop_unlearned();
        self.spell = Spell::default();
        self.trust.restore();
        self.latest = self.latest.max(time);
    }

    /// Takes the latest alarm for a false one, and learns what led to it. False if there is none.
    pub fn vouch(&mut self) -> bool {
        let Some(Alarm { spell, .. }) = self.alarm.take() else {
            return false;
        };
        for lesson in spell.slices.into_lessons() {
            self.learn(lesson);
        }
        self.windows.refit(&self.profile);
        self.profile.strays.add_false_lock(spell.stray);
        self.lessons += 1;
        self.unexplained -= 1;
        self.renew_patience();
        // The spell under way may hold the same slices.
        self.spell.slices.clear();
        true
    }

    /// The seat may have changed hands, so nothing that went before speaks for the owner any more.
    pub fn interrupt(&mut self) {
        // The owner's last input must not speak for whoever comes next. Anyone else's stays, or a
        // stranger who paused often would never be judged.
        if self.trust.has_credit() {
            let judged = self.profile.learned();
            judged.for_each(|source| self.windows.empty(source));
        }
        self.trust.end_credit();
        self.spell = Spell {
            stray: Stray::after_pause(self.trust),
            straddling: Source::all().collect(),
            ..Spell::default()
        };
        if let Some(alarm) = &mut self.alarm {
            alarm.awaits_unlock = false;
        }
    }

    /// A replay goes on with a recording that has a clock of its own.
    pub fn change_clock(&mut self) {
        self.interrupt();
        self.probation.clear();
        self.latest = f64::MIN;
    }

    /// Whether an unlock at this time would show the latest alarm to be false.
    pub fn awaits_unlock(&self, time: f64) -> bool {
        let is_quick = |alarm: &Alarm| (alarm.time..=alarm.time + QUICK).contains(&time);
        (self.alarm.as_ref()).is_some_and(|alarm| alarm.awaits_unlock && is_quick(alarm))
    }

    /// The time of the alarm that [`Self::vouch`] would take for false.
    pub fn alarm_time(&self) -> Option<f64> {
        self.alarm.as_ref().map(|alarm| alarm.time)
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Counts the changes to the profile that are worth saving.
    pub fn lessons(&self) -> u64 {
        self.lessons
    }

    pub fn trust(&self) -> Trust {
        self.trust
    }

    pub fn outlook(&self) -> Outlook {
        (self.profile.strays).outlook(self.strictness, self.unexplained)
    }

    /// How a source's latest slices compare with the owner, if it has something to be judged by.
    pub fn opinion(&self, source: Source) -> Option<Opinion> {
        self.windows.opinion(source, &self.profile)
    }

    fn drop_unlearned(&mut self) {
        self.probation.clear();
        Source::all().for_each(|source| self.windows.empty(source));
    }

    fn mind_gap(&mut self, action: &Action) {
        let (start, end) = action.span();
        if start - self.latest > PAUSE {
            self.interrupt();
        }
        if start - self.latest > ABSENCE {
            self.probation.clear();
        }
        // A stroke that ends in a rest becomes known only with the next one, however late that is.
        self.latest = self.latest.max(end);
    }

    fn consider(&mut self, lesson: Lesson, score: Option<f64>) {
        self.spell.add(&lesson);
        match score {
            // The stranger sat down some time before the doubt arose.
            _ if self.trust.is_in_doubt() => self.probation.clear(),
            None if !self.profile.can_judge() => {
                self.spell.slices.clear();
                self.learn(lesson);
            }
            None => self.probation.add(lesson),
            Some(..=0.0) => self.probation.suspect(lesson.source()),
            Some(_) => self.recognise(lesson),
        }
    }

    /// The latest slice was judged to be the owner's, and trust is high.
    fn recognise(&mut self, lesson: Lesson) {
        let source = lesson.source();
        self.probation.add(lesson);
        for lesson in self.probation.release(source) {
            self.learn(lesson);
        }
        // What is old enough to be learned now is no part of any later doubt.
        self.spell.slices.release(source);
        if self.trust.doubt() == 0.0 {
            let stray = mem::take(&mut self.spell.stray);
            // Only the owner's word makes a stray that raised an alarm their own.
            if !mem::take(&mut self.spell.has_raised_alarm) {
                self.profile.strays.add(stray);
                self.renew_patience();
            }
        }
    }

    fn renew_patience(&mut self) {
        let patience = self.profile.strays.patience(self.strictness);
        self.trust.set_patience(patience);
    }

    fn learn(&mut self, lesson: Lesson) {
        let source = lesson.source();
        self.profile.learn(lesson);
        self.lessons += 1;
        self.windows.note_learned(source, &self.profile);
    }
}

impl Spell {
    fn add(&mut self, lesson: &Lesson) {
        let source = lesson.source();
        match self.straddling.contains(&source) {
            true => self.straddling.retain(|&other| other != source),
            false => self.slices.add(lesson.clone()),
        }
    }
}
