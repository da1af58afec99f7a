//! What the eyes do after the jump: they tremble, drift and correct.

use super::saccade::Saccade;
use crate::average::{mean, median};
use crate::pointer::Vector;

/// Samples after the jump in which the eyes still swing.
const SETTLING: usize = 6;
/// A correction is this many times as fast as the median speed.
const FAST_RATIO: f64 = 3.0;
/// It also covers at least this many pixels a sample.
const FAST_PIXELS: f64 = 2.5;
/// A mean takes this many values.
const FEWEST: usize = 6;

pub struct Fixation {
    pub track: Vec<Option<Vector>>,
    /// The steps between samples; `None` near a correction or a blink.
    calm: Vec<Option<Vector>>,
    /// The samples at which corrections start.
    pub corrections: Vec<usize>,
}

impl Fixation {
    pub fn after(saccade: &Saccade) -> Self {
        let track = saccade.track[saccade.end + SETTLING..].to_vec();
        let speed = |three: &[Option<Vector>]| Some((three[2]? - three[0]?).norm() / 2.0);
        let speeds: Vec<_> = track.windows(3).map(speed).collect();
        let usual = median(speeds.iter().flatten().copied()).unwrap_or(0.0);
        let is_fast = |at: usize| Some(speeds[at]? > (FAST_RATIO * usual).max(FAST_PIXELS));
        let calm = |at: usize| {
            let mut near = at.saturating_sub(2)..speeds.len().min(at + 3);
            near.all(|at| is_fast(at) == Some(false)).then_some(())?;
            Some(track[at + 2]? - track[at + 1]?)
        };
        let starts = |&at: &usize| is_fast(at) == Some(true) && is_fast(at - 1) != Some(true);
        Self {
            calm: (0..speeds.len()).map(calm).collect(),
            corrections: (1..speeds.len()).filter(starts).collect(),
            track,
        }
    }

    /// The mean of something about each run of `N` calm steps.
    pub fn over<const N: usize>(&self, part: impl Fn([Vector; N]) -> f64) -> Option<f64> {
        let whole = |run: &[Option<Vector>]| {
            let is_whole = run.iter().all(Option::is_some);
            is_whole.then(|| part(std::array::from_fn(|k| run[k].unwrap_or_default())))
        };
        let parts: Vec<_> = self.calm.windows(N).filter_map(whole).collect();
        mean(parts.iter().copied()).filter(|_| parts.len() >= FEWEST)
    }

    /// The first correction's longest step, its length along the way, and its length end to end.
    pub fn correction(&self) -> Option<[f64; 3]> {
        let start = *self.corrections.first()?;
        let course = self.track.get(start - 1..start + 7)?;
        let course = course.iter().copied().collect::<Option<Vec<_>>>()?;
        let steps = course.windows(2).map(|pair| (pair[1] - pair[0]).norm());
        let straight = (course[7] - course[0]).norm();
        Some([steps.clone().fold(0.0, f64::max), steps.sum(), straight])
    }

    /// The mean distance from their own centre of the samples in the second half.
    pub fn dispersion(&self) -> Option<f64> {
        let late = self.track[self.track.len() / 2..].iter().flatten();
        let centre = late.clone().sum::<Vector>() / late.clone().count() as f64;
        mean(late.map(|at| (at - centre).norm()))
    }
}
