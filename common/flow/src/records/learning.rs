//! How far a trial period has come in finishing a short enrollment.

use mousedyn_model::journal::Journal;
use serde::{Deserialize, Serialize};

/// Seconds from a day's first sitting to its last.
const LONGEST_DAY: u64 = 18 * 3600;

/// The rounds after which a trial period can learn the rest.
pub const SHORT: usize = 2;
/// A template is fit to enforce once it has learned this many movements, on this many days.
pub const MOVEMENTS: usize = 96;
pub const DAYS: usize = 3;
/// The sittings of each day that count as lessons even if they match. A journal keeps twelve
/// lessons, so more would let one day push out the others.
const LESSONS_A_DAY: usize = 3;

/// This count is kept beside the journal, which lets old sittings go.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Learning {
    #[serde(default, rename = "day")]
    days: Vec<Day>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Day {
    /// When its first sitting began, in seconds since 1970.
    began: u64,
    movements: usize,
}

impl Learning {
    /// Counts afresh, once sittings have been taken back. A whole enrollment has nothing to learn.
    pub fn of(journal: &Journal) -> Option<Self> {
        let none_yet = (journal.rounds().len() <= SHORT).then(Self::default)?;
        (journal.sittings().iter()).try_fold(none_yet, |so_far, one| {
            so_far.after(one.date, one.movements.len())
        })
    }

    pub fn days(&self) -> usize {
        self.days.len()
    }

    pub fn movements(&self) -> usize {
        self.days.iter().map(|day| day.movements).sum()
    }

    /// `None` once there is enough.
    #[must_use]
    pub fn after(mut self, date: u64, movements: usize) -> Option<Self> {
        // Days are not the calendar's, because midnight in UTC falls within many people's work.
        let is_same = |day: &&mut Day| date.abs_diff(day.began) < LONGEST_DAY;
        let began = date;
        match self.days.iter_mut().find(is_same) {
            Some(day) => day.movements += movements,
            None => self.days.push(Day { began, movements }),
        }
        (self.days() < DAYS || self.movements() < MOVEMENTS).then_some(self)
    }

    /// Of two machines' counts, the one that has come further.
    #[must_use]
    pub fn with(self, other: Self) -> Self {
        std::cmp::max_by_key(other, self, |one| (one.days(), one.movements()))
    }
}

/// Whether a match of this date should be a lesson. Only lessons teach how much the hand scatters,
/// of which a short enrollment shows too little.
pub fn wants_lesson(journal: &Journal, date: u64) -> bool {
    let lessons = journal.sittings().iter().filter(|one| one.is_taught());
    let todays = lessons
        .clone()
        .filter(|one| date.abs_diff(one.date) < LONGEST_DAY);
    journal.rounds().len() <= SHORT
        && lessons.count() < DAYS * LESSONS_A_DAY
        && todays.count() < LESSONS_A_DAY
}
