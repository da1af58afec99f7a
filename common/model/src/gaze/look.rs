//! What an eye tracker saw while one target was shown.

use crate::movement::{Point, Sample};
use crate::replay::Fingerprint;

/// The eyes from one target's appearance to the next's.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// What was looked at before, where known.
    pub from: Option<Point>,
    pub target: Point,
    pub samples: Vec<Sight>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// Seconds since the target appeared.
    pub time: f64,
    /// `None` while the eyes are lost.
    pub at: Option<Point>,
}

impl Look {
    /// The sizes of the steps from the largest on, whatever the place, direction and delay.
    pub fn fingerprint(&self) -> Fingerprint {
        let seen: Vec<_> = self.seen().collect();
        let step = |pair: &[Sample]| pair[0].at.distance(pair[1].at);
        let steps: Vec<_> = seen.windows(2).map(step).collect();
        let largest = (0..steps.len()).max_by(|&a, &b| steps[a].total_cmp(&steps[b]));
        let steps = &steps[largest.unwrap_or(0).saturating_sub(4)..];
        Fingerprint::from_levels(steps.iter().map(|pixels| 40.0 * pixels.ln_1p()))
    }

    pub(super) fn seen(&self) -> impl Iterator<Item = Sample> {
        let seen = |&Sight { time, at }: &Sight| Some(Sample { time, at: at? });
        self.samples.iter().filter_map(seen)
    }
}
