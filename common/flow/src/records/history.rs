//! How often the task was passed, and what the owner should be told of.

use serde::{Deserialize, Serialize};

use super::passages::Passages;
use super::tries::Tries;

const DAY: u64 = 86_400;
const DAYS_KEPT: usize = 90;
const MOST_NOTICES: usize = 64;
/// A notice is told at this many logins, and after those twice a day for this many days, because
/// the first to hear it may be the stranger who caused it.
const TOLD_AT_LOGINS: u32 = 5;
const TOLD_FOR_DAYS: u64 = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct History {
    /// The oldest first, and only those with an outcome.
    #[serde(rename = "day")]
    pub days: Vec<Day>,
    /// The oldest first.
    #[serde(default, rename = "notice")]
    pub notices: Vec<Notice>,
    /// The count that a trial period would have run up, had it been enforced.
    #[serde(default)]
    trial: Tries,
    #[serde(default, rename = "door")]
    pub passages: Passages,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Day {
    /// Midnight in UTC, as seconds since 1970.
    pub start: u64,
    pub passed: u32,
    pub failed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    pub what: Happening,
    /// Seconds since 1970, of the latest if there were several.
    pub date: u64,
    pub count: u32,
    /// The logins at which it has been told.
    pub told: u32,
    /// Seconds since 1970, of the latest of those.
    #[serde(default)]
    pub last_told: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Happening {
    FailedTries,
    CodeUsed,
    NewCodes,
    NewEnrollment,
    DeviceRemoved,
    Taught,
    NewPointer,
}

impl History {
    pub fn add(&mut self, now: u64, has_passed: bool) {
        let start = now - now % DAY;
        let mut day = self.days.pop_if(|day| day.start == start).unwrap_or(Day {
            start,
            passed: 0,
            failed: 0,
        });
        day.passed = day.passed.saturating_add(has_passed.into());
        day.failed = day.failed.saturating_add((!has_passed).into());
        self.days.push(day);
        self.days.drain(..self.days.len().saturating_sub(DAYS_KEPT));
    }

    /// A verdict in a trial period. A match during what would have been a wait has not passed.
    pub fn add_trial(&mut self, now: u64, is_match: bool) {
        self.trial.follow_clock(now);
        let is_allowed = self.trial.begin(now).is_ok();
        if is_match {
            self.trial = Tries::default();
        }
        self.add(now, is_match && is_allowed);
    }

    /// The count and the seconds of a wait that enforcement would have brought.
    pub fn trial_wait(&self, now: u64) -> (u32, u64) {
        (self.trial.counted(), self.trial.wait(now))
    }

    pub fn note(&mut self, what: Happening, count: u32, date: u64) {
        if self.notices.len() >= MOST_NOTICES {
            // The commonest kind makes room, so that nobody can bury one kind under another.
            let like = |one: &Notice| self.notices.iter().filter(|n| n.what == one.what).count();
            let places = (0..self.notices.len()).rev();
            let oldest = places.max_by_key(|place| like(&self.notices[*place]));
            self.notices.remove(oldest.unwrap_or(0));
        }
        self.notices.push(Notice {
            what,
            date,
            count,
            told: 0,
            last_told: 0,
        });
    }

    /// What to tell at this login. Those of one kind come as one.
    pub fn report(&mut self, now: u64) -> Vec<Notice> {
        let is_due = |notice: &&mut Notice| {
            let is_recent = now.abs_diff(notice.date) < TOLD_FOR_DAYS * DAY;
            notice.told < TOLD_AT_LOGINS || (is_recent && now.abs_diff(notice.last_told) >= DAY / 2)
        };
        let mut report: Vec<Notice> = Vec::new();
        for notice in self.notices.iter_mut().rev().filter(is_due) {
            match report.iter_mut().find(|later| later.what == notice.what) {
                Some(later) => later.count = later.count.saturating_add(notice.count),
                None => report.push(*notice),
            }
            notice.told = TOLD_AT_LOGINS.min(notice.told.saturating_add(1));
            notice.last_told = now;
        }
        report
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verdicts_add_up_by_day_and_old_days_go() {
        let mut history = History::default();
        for hour in 0..24 * 100 {
            history.add(hour * 3600, hour % 4 != 0);
        }
        assert_eq!(history.days.len(), DAYS_KEPT);
        let Day {
            start,
            passed,
            failed,
        } = history.days[0];
        assert_eq!((start, passed, failed), (10 * DAY, 18, 6));
    }

    #[test]
    fn a_notice_is_told_at_five_logins_and_then_twice_a_day_for_three_days() {
        let times_told = |apart: u64| {
            let mut history = History::default();
            history.note(Happening::NewCodes, 1, 0);
            let logins = (1..200).filter(|login| !history.report(login * apart).is_empty());
            logins.count()
        };
        assert_eq!([30 * DAY, 3600].map(times_told), [5, 10]);
    }

    #[test]
    fn a_flood_of_one_kind_buries_no_other() {
        let mut history = History::default();
        history.note(Happening::NewEnrollment, 1, 0);
        (1..1000).for_each(|date| history.note(Happening::CodeUsed, 1, date));
        assert_eq!(history.notices.len(), MOST_NOTICES);
        let told: Vec<_> = history.report(1000).iter().map(|n| n.what).collect();
        assert_eq!(told, [Happening::CodeUsed, Happening::NewEnrollment]);
    }
}
