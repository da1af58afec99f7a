//! Typings, looks and free clicks in an enrollment, and the form in which they are stored.

use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop};

use super::Journal;
use crate::gaze::{Look, Sight};
use crate::keys::Typing;
use crate::movement::{Movement, Point};
use crate::signals::{Attempt, Signals};

/// Each sight is the step from the one before, in microseconds and hundredths of a pixel.
#[derive(Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
pub(super) struct PackedLook {
    from: Option<(f64, f64)>,
    target: (f64, f64),
    steps: Vec<(i64, Option<[i64; 2]>)>,
}

impl Journal {
    /// Takes the chosen signals of each attempt.
    pub fn of(attempts: &[Attempt], signals: Signals) -> Self {
        let is_round = |one: &&Attempt| one.typing.is_none() || !one.movements.is_empty();
        let rounds = attempts
            .iter()
            .filter(|one| is_round(one) || !one.looks.is_empty());
        let mut enrollment = Self::new(Vec::new());
        if signals.pointer {
            enrollment.rounds = rounds.clone().map(|one| one.movements.clone()).collect();
            if enrollment.rounds.iter().all(Vec::is_empty) {
                let clicks = attempts.iter().map(|one| one.clicks.clone());
                enrollment.clicks = clicks.filter(|clicks| !clicks.is_empty()).collect();
            }
        }
        if signals.keys {
            let typings = attempts.iter().filter_map(|one| one.typing.clone());
            enrollment.typings = typings.collect();
        }
        if signals.gaze {
            enrollment.looks = rounds.map(|one| one.looks.clone()).collect();
        }
        enrollment
    }

    /// Takes typings of one phrase, in the order in which they were made.
    #[must_use]
    pub fn with_typing(mut self, typings: Vec<Typing>) -> Self {
        self.typings = typings;
        self
    }

    /// Takes a look for each movement of each round.
    #[must_use]
    pub fn with_looks(mut self, looks: Vec<Vec<Look>>) -> Self {
        self.looks = looks;
        self
    }

    pub fn typings(&self) -> &[Typing] {
        &self.typings
    }

    pub fn looks(&self) -> &[Vec<Look>] {
        &self.looks
    }

    /// Each attempt's clicks, where there were no targets.
    pub fn clicks(&self) -> &[Vec<Movement>] {
        &self.clicks
    }
}

impl PackedLook {
    /// A look that is not finite keeps its place, but no sights.
    pub(super) fn of(look: &Look) -> Self {
        let mut last = [0_i64; 3];
        let mut step = |k: usize, value: f64, unit: f64| {
            let whole = (value * unit).round() as i64;
            let before = std::mem::replace(&mut last[k], whole);
            value.is_finite().then(|| whole.wrapping_sub(before))
        };
        let pack = |sight: &Sight| {
            let at = match sight.at {
                Some(at) => Some([step(1, at.x, 100.0)?, step(2, at.y, 100.0)?]),
                None => None,
            };
            Some((step(0, sight.time, 1e6)?, at))
        };
        let steps: Option<_> = look.samples.iter().map(pack).collect();
        Self {
            from: look.from.map(|from| (from.x, from.y)),
            target: (look.target.x, look.target.y),
            steps: steps.unwrap_or_default(),
        }
    }

    pub(super) fn look(&self) -> Look {
        let mut whole = [0_i64; 3];
        let mut add = |k: usize, step: i64, unit: f64| {
            whole[k] = whole[k].wrapping_add(step);
            whole[k] as f64 / unit
        };
        let sight = |&(time, at): &(i64, Option<[i64; 2]>)| Sight {
            time: add(0, time, 1e6),
            at: at.map(|[x, y]| Point::new(add(1, x, 100.0), add(2, y, 100.0))),
        };
        Look {
            from: self.from.map(|(x, y)| Point::new(x, y)),
            target: Point::new(self.target.0, self.target.1),
            samples: self.steps.iter().map(sight).collect(),
        }
    }
}
