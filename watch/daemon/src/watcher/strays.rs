//! How far the owner's own work strays, and the patience that this calls for.
//!
//! A stray lasts from the first count against the owner until trust is full again.

use mousedyn_model::template::Strictness;
use serde::{Deserialize, Serialize};

use super::trust::Trust;

/// Slices in an hour of input, for the people of docs/research/watch.md.
const SLICES_AN_HOUR: f64 = 200.0;
/// Older work fades, so that the record stands for at most so many hours.
const MOST_HOURS: f64 = 25.0;
/// A new record starts as if so many hours had been seen, with strays of this usual depth.
const ASSUMED_HOURS: f64 = 1.5;
const ASSUMED_DEPTH: f64 = 5.0;
/// A lock cuts a stray short, which is taken to have been this much deeper.
const CUT_SHORT: f64 = 2.0;
/// The false locks of other people weigh in a forecast like so many hours of the owner's own.
const OTHERS_HOURS: f64 = 10.0;
/// The minutes that the replay's median stranger lasts are close to a straight line in patience.
const STRANGER_MINUTES: f64 = 1.3;
const STRANGER_MINUTES_A_COUNT: f64 = 0.4;

/// Running totals over the judged work that is known to be the owner's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Strays {
    slices: f64,
    /// The sum of each stray's squared depth, in counts.
    squares: f64,
    false_locks: f64,
}

/// The stray under way. What came before a pause is left out, since that may have been a stranger.
#[derive(Clone, Copy, Default)]
pub struct Stray {
    /// The doubt that there was already at the pause.
    inherited: f64,
    depth: f64,
    slices: f64,
}

/// What the owner can expect at their present patience.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    /// Of input, for the median stranger.
    pub minutes_to_lock: f64,
    pub false_locks_in_40_hours: f64,
}

/// What a strictness stands for.
struct Bounds {
    least: f64,
    most: f64,
    /// Patience between those two, as a multiple of the owner's usual depth.
    factor: f64,
    /// About what the replay gives for all people together.
    false_locks_in_40_hours: f64,
}

impl Strays {
    pub fn patience(&self, strictness: Strictness) -> f64 {
        let bounds = Bounds::of(strictness);
        let squares = self.squares + ASSUMED_HOURS * ASSUMED_DEPTH.powi(2);
        let usual_depth = (squares / (self.hours() + ASSUMED_HOURS)).sqrt();
        // Unlike `clamp`, these give a bound even if a file holds what is no number.
        (bounds.factor * usual_depth)
            .max(bounds.least)
            .min(bounds.most)
    }

    /// `unexplained` are alarms that nobody has vouched for. Most alarms are false, so they count.
    pub fn outlook(&self, strictness: Strictness, unexplained: u32) -> Outlook {
        let others = Bounds::of(strictness).false_locks_in_40_hours * OTHERS_HOURS / 40.0;
        let locks = self.false_locks + f64::from(unexplained) + others;
        Outlook {
            minutes_to_lock: STRANGER_MINUTES
                + STRANGER_MINUTES_A_COUNT * self.patience(strictness),
            false_locks_in_40_hours: 40.0 * locks / (self.hours() + OTHERS_HOURS),
        }
    }

    pub fn add(&mut self, stray: Stray) {
        self.slices += stray.slices;
        self.squares += stray.depth.powi(2);
        let kept = (MOST_HOURS / self.hours()).min(1.0);
        for total in [&mut self.slices, &mut self.squares, &mut self.false_locks] {
            *total *= kept;
        }
    }

    pub fn add_false_lock(&mut self, stray: Stray) {
        self.false_locks += 1.0;
        let depth = CUT_SHORT * stray.depth;
        self.add(Stray { depth, ..stray });
    }

    fn hours(&self) -> f64 {
        self.slices / SLICES_AN_HOUR
    }
}

impl Stray {
    pub fn after_pause(trust: Trust) -> Self {
        Self {
            inherited: trust.doubt(),
            ..Self::default()
        }
    }

    /// Takes the trust after one more slice.
    pub fn follow(&mut self, trust: Trust) {
        self.slices += 1.0;
        self.depth = self.depth.max(trust.doubt() - self.inherited);
    }
}

impl Bounds {
    fn of(strictness: Strictness) -> Self {
        match strictness {
            Strictness::Lenient => Self {
                least: 10.0,
                most: 32.0,
                factor: 3.0,
                false_locks_in_40_hours: 2.0,
            },
            Strictness::Balanced => Self {
                least: 5.0,
                most: 24.0,
                factor: 1.5,
                false_locks_in_40_hours: 4.0,
            },
            Strictness::Strict => Self {
                least: 3.0,
                most: 6.0,
                factor: 0.75,
                false_locks_in_40_hours: 11.0,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stray(depth: f64, hours: f64) -> Stray {
        Stray {
            depth,
            slices: hours * SLICES_AN_HOUR,
            inherited: 0.0,
        }
    }

    fn after_a_day_of(depth: f64) -> Strays {
        let mut strays = Strays::default();
        (0..24).for_each(|_| strays.add(stray(depth, 1.0)));
        strays
    }

    #[test]
    fn patience_follows_the_owners_strays_within_the_bounds_of_each_strictness() {
        let patience = |depth| Strictness::ALL.map(|s| after_a_day_of(depth).patience(s));
        assert_eq!(patience(0.0), [10.0, 5.0, 3.0]);
        assert_eq!(patience(5.0), [15.0, 7.5, 3.75]);
        assert_eq!(patience(1000.0), [32.0, 24.0, 6.0]);
    }

    #[test]
    fn a_false_lock_widens_patience_and_quiet_work_narrows_it_again() {
        let mut strays = after_a_day_of(3.0);
        let before = strays.outlook(Strictness::Balanced, 0);
        strays.add_false_lock(stray(5.0, 0.1));
        let after = strays.outlook(Strictness::Balanced, 0);
        assert!(after.minutes_to_lock > before.minutes_to_lock);
        assert!(after.false_locks_in_40_hours > before.false_locks_in_40_hours + 1.0);
        (0..40).for_each(|_| strays.add(stray(0.0, 1.0)));
        assert_eq!(strays.patience(Strictness::Balanced), 5.0);
    }
}
