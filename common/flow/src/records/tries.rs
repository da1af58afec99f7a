//! The count of tries, and the wait that it brings. Times are seconds since 1970.

use serde::{Deserialize, Serialize};

/// Failures that bring no wait.
const FREE: u32 = 3;
const FIRST_WAIT: u64 = 2 * 60;
const GROWTH: u64 = 5;
const LONGEST_WAIT: u64 = 12 * 60 * 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tries {
    /// Tries that have not ended in a match, and count toward the wait.
    counted: u32,
    /// Those that the owner has not been told of.
    unreported: u32,
    latest: u64,
}

/// A try that has been counted, and that a match takes back.
#[derive(Debug)]
pub struct Try {
    started: u64,
    before: u64,
}

impl Tries {
    pub fn counted(self) -> u32 {
        self.counted
    }

    /// Seconds until the next try. Zero if one may start.
    pub fn wait(self, now: u64) -> u64 {
        let Some(beyond) = self.counted.checked_sub(FREE) else {
            return 0;
        };
        let wait = FIRST_WAIT.saturating_mul(GROWTH.saturating_pow(beyond));
        wait.min(LONGEST_WAIT)
            .saturating_sub(now.saturating_sub(self.latest))
    }

    /// The tries that can be made before the next wait, once one may start.
    pub fn left(self) -> u32 {
        FREE.saturating_sub(self.counted).max(1)
    }

    /// After the clock has been set back, a wait starts again, and is no longer than before.
    pub fn follow_clock(&mut self, now: u64) {
        self.latest = self.latest.min(now);
    }

    /// Counts a try, or gives the seconds to wait.
    pub fn begin(&mut self, now: u64) -> Result<Try, u64> {
        if let wait @ 1.. = self.wait(now) {
            return Err(wait);
        }
        self.counted = self.counted.saturating_add(1);
        self.unreported = self.unreported.saturating_add(1);
        Ok(Try {
            started: now,
            before: std::mem::replace(&mut self.latest, now),
        })
    }

    /// A match ends the count at once, because some hosts never say that the login succeeded.
    pub fn pass(&mut self, own: Try) {
        self.end_wait();
        self.unreported = self.unreported.saturating_sub(1);
        if self.latest == own.started {
            self.latest = own.before;
        }
    }

    /// Misses that the same password has made good are no sign of a stranger.
    pub fn forgive(&mut self, misses: u32) {
        self.unreported = self.unreported.saturating_sub(misses);
    }

    /// The owner is still told of the failures at their next login.
    pub fn end_wait(&mut self) {
        self.counted = 0;
    }

    /// It ends no wait, since a match in a trial period reports them too.
    pub fn mark_reported(&mut self) {
        self.unreported = 0;
    }

    /// The failures that no login has reported, and the time of the latest.
    pub fn unreported(self) -> (u32, u64) {
        (self.unreported, self.latest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: u64 = 1_800_000_000;

    fn failed(times: u32) -> Tries {
        Tries {
            counted: times,
            unreported: times,
            latest: START,
        }
    }

    fn tries_within(seconds: u64) -> usize {
        let mut tries = Tries::default();
        let moments = (START..START + seconds).flat_map(|now| [now; 4]);
        moments.filter(|&now| tries.begin(now).is_ok()).count()
    }

    #[test]
    fn an_impostor_gets_five_tries_in_an_hour_and_eight_in_a_day() {
        assert_eq!([1, 3600, 86_400].map(tries_within), [3, 5, 8]);
    }

    #[test]
    fn the_wait_grows_to_its_cap() {
        let minutes = [2, 3, 4, 5, 6, 7, u32::MAX].map(|times| failed(times).wait(START) / 60);
        assert_eq!(minutes, [0, 2, 10, 50, 250, 720, 720]);
    }

    #[test]
    fn a_match_ends_the_count_and_leaves_the_earlier_failures_to_be_reported() {
        let mut tries = failed(4);
        let own = tries.begin(START + 600).unwrap();
        tries.pass(own);
        assert_eq!((tries.counted(), tries.unreported()), (0, (4, START)));
    }

    #[test]
    fn a_clock_set_back_by_years_does_not_lock_the_owner_out() {
        let mut tries = failed(3);
        tries.follow_clock(1000);
        assert_eq!((tries.wait(1000), tries.wait(1120)), (120, 0));
    }

    #[test]
    fn ending_the_wait_keeps_the_report() {
        let mut tries = failed(5);
        tries.end_wait();
        assert_eq!(tries.wait(START), 0);
        assert_eq!(tries.unreported(), (5, START));
    }
}
