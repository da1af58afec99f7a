//! The jump toward the target, on a fixed clock that keeps the tracker's rate out of the features.

use super::look::Look;
use crate::pointer::{Vector, vector};

/// Seconds between samples.
pub const STEP: f64 = 0.008;

/// A longer gap between two sights, in seconds, is not bridged.
const LONGEST_GAP: f64 = 0.04;
/// Samples that are looked at. Later the eyes wander.
const MOST_SAMPLES: usize = 190;
/// Nobody reacts within this many samples.
const EARLIEST: usize = 6;
/// Samples that are kept before the jump starts and after it ends.
const BEFORE: usize = 3;
const AFTER: usize = 9;
/// The least way to the target, and the least jump, in pixels.
const SHORTEST_WAY: f64 = 60.0;
const SHORTEST_JUMP: f64 = 40.0;

pub struct Saccade {
    /// Of the whole look; `None` while the eyes are lost.
    pub track: Vec<Option<Vector>>,
    /// The jump with its margins, turned so that it leads from zero along the real axis.
    pub course: Vec<Vector>,
    /// Seconds from the target's appearance to the first sample of the course.
    pub delay: f64,
    /// Where in the track the jump ends.
    pub end: usize,
    /// Where it comes to rest.
    pub landing: Vector,
    pub amplitude: f64,
    pub heading: Vector,
    /// How far the target was from the eyes.
    pub way: f64,
}

impl Saccade {
    pub fn of(look: &Look) -> Option<Self> {
        let track = resample(look)?;
        let target = vector(look.target);
        let from = look.from.or_else(|| Some(look.seen().next()?.at))?;
        let way = target - vector(from);
        (SHORTEST_WAY..1e5).contains(&way.norm()).then_some(())?;
        let gained = |from: usize, to: usize| {
            let step = (*track.get(to)?)? - (*track.get(from)?)?;
            Some((step * way.conj()).re / way.norm())
        };
        let speed = |at: usize| gained(at - 1, at + 1).map_or(0.0, |pixels| pixels / 2.0);
        let is_jump = |at: &usize| gained(at - 2, at + 2).is_some_and(|by| by > way.norm() / 4.0);
        let first = (EARLIEST..track.len()).find(is_jump)?;
        let fastest = (first..first + 6).max_by(|&a, &b| speed(a).total_cmp(&speed(b)))?;
        let is_slow = |&at: &usize| speed(at) <= (speed(fastest) / 10.0).max(4.0);
        let start = (BEFORE..fastest).rev().find(is_slow)? - BEFORE;
        let end = (fastest..track.len()).find(is_slow)?;
        let course: Option<Vec<_>> = track.get(start..end + AFTER)?.iter().copied().collect();
        let course = course?;
        let origin = course[..BEFORE].iter().sum::<Vector>() / BEFORE as f64;
        let landing = course[course.len() - 4..].iter().sum::<Vector>() / 4.0;
        let jump = landing - origin;
        let is_toward = (jump * way.conj()).re >= way.norm_sqr() / 4.0;
        let heading = jump / jump.norm();
        (is_toward && jump.norm() >= SHORTEST_JUMP).then(|| Self {
            course: course.iter().map(|at| (at - origin) / heading).collect(),
            delay: look.samples[0].time + start as f64 * STEP,
            end,
            landing,
            amplitude: jump.norm(),
            heading,
            way: (target - origin).norm(),
            track,
        })
    }

    /// When a share of the jump is first covered, in samples of the course and their fractions.
    pub fn reach(&self, share: f64) -> Option<f64> {
        let mark = share * self.amplitude;
        let after = self.course.iter().position(|at| at.re >= mark)?;
        let (low, high) = (self.course[after.checked_sub(1)?].re, self.course[after].re);
        Some(after as f64 - (high - mark) / (high - low))
    }

    /// The logarithm of the samples from one share of the jump to another.
    pub fn span(&self, from: f64, to: f64) -> Option<f64> {
        Some((self.reach(to)? - self.reach(from)?).ln())
    }

    /// The course, `samples` after a share of the jump is covered.
    pub fn after(&self, share: f64, samples: f64) -> Option<Vector> {
        let place = (self.reach(share)? + samples).max(0.0);
        let pair = self.course.get(place as usize..place as usize + 2)?;
        Some(pair[0] + (pair[1] - pair[0]) * place.fract())
    }

    /// Seconds from the target's appearance until a share of the jump is covered.
    pub fn seconds(&self, share: f64) -> Option<f64> {
        Some(self.delay + self.reach(share)? * STEP)
    }

    /// The course from where the jump ends.
    pub fn settling(&self) -> &[Vector] {
        &self.course[self.course.len() - AFTER..]
    }
}

/// The clock starts at the first sight, so that no look is smoothed more than another.
fn resample(look: &Look) -> Option<Vec<Option<Vector>>> {
    let sights = &look.samples;
    let (first, last) = (sights.first()?.time, sights.last()?.time);
    let is_sound = sights.is_sorted_by_key(|sight| sight.time)
        && (0.0..=last).contains(&first)
        && look.seen().all(|seen| vector(seen.at).norm_sqr() < 1e12);
    let at = |step: usize| {
        let time = first + step as f64 * STEP;
        let next = sights.partition_point(|sight| sight.time <= time + 1e-5);
        let before = sights[next.checked_sub(1)?];
        let from = vector(before.at?);
        if time - before.time < 1e-5 {
            return Some(from);
        }
        let after = sights.get(next)?;
        let gap = after.time - before.time;
        let step = vector(after.at?) - from;
        (gap <= LONGEST_GAP).then(|| from + step * ((time - before.time) / gap))
    };
    let steps = (((last - first) / STEP + 1e-3) as usize).min(MOST_SAMPLES);
    is_sound.then(|| (0..=steps).map(at).collect())
}
