//! A movement on a fixed clock, which keeps the device's report rate out of the features, and
//! seen from its own start, which keeps the place on the screen out.

use std::ops::Range;

use super::series::{STEP, TINY, Value, Vector, size, sizes, slope, smooth};
use crate::movement::{Movement, Point, Sample};

/// In pixels. A shorter movement is all homing in.
const LENGTHS: Range<f64> = 60.0..1e5;
/// In seconds, from the target's appearance to the press.
const DURATIONS: Range<f64> = 0.15..6.0;
/// A device is silent while it rests, so motion is spread over no more seconds than these.
const LONGEST_REPORT: f64 = 0.025;

// Seconds of smoothing for the three velocities.
const FINE: f64 = 0.008;
const USUAL: f64 = 0.016;
const COARSE: f64 = 0.04;

// In pixels a second.
/// Swings in faster motion than this are weighted down.
const SWING_FLOOR: f64 = 1000.0;
const SLOW_SWING_FLOOR: f64 = 30.0;
/// Added to the speed before its logarithm is taken.
const SPEED_SHIFT: f64 = 20.0;

// Shares of the top speed.
/// Motion above this share is the stroke at speed.
pub const FAST_SHARE: f64 = 0.25;
const STROKE_BEGINS: f64 = 0.1;
const STROKE_ENDS: f64 = 0.03;
/// A dip below this share ends the stroke too.
const DIP: f64 = 0.5;

/// The share of the way behind the pointer when it counts as having set off.
pub const ONSET: f64 = 0.05;
/// Pixels from the press within which the pointer counts as staying put.
const AT_REST: f64 = 1.2;

/// Times are seconds since the target appeared, and lengths are pixels. The origin is the start,
/// the real axis points to the press, and the imaginary axis to the right of that.
pub struct Trace<'a> {
    pub movement: &'a Movement,
    /// When the button went down, which is the time of the last sample.
    pub seconds: f64,
    /// From the start to the press.
    pub length: f64,
    /// That direction on the screen. Multiplying by it gives the screen's axes.
    pub heading: Vector,
    pub place: Vec<Vector>,
    /// Distance from the start.
    pub gone: Vec<f64>,
    /// Distance from the press.
    pub left: Vec<f64>,
    /// The length of the path so far.
    pub travelled: Vec<f64>,
    pub velocity: Vec<Vector>,
    /// Smoothed less, so that it holds tremor.
    pub fine_velocity: Vec<Vector>,
    /// Smoothed more, so that it holds whole strokes only.
    pub coarse_velocity: Vec<Vector>,
    /// What the coarse velocity leaves out, in the screen's axes. The squares add up to one.
    pub swings: Vec<Vector>,
    /// The same, weighted so that those of slow motion count as much as the stroke's.
    pub slow_swings: Vec<Vector>,
    pub speed: Vec<f64>,
    pub coarse_speed: Vec<f64>,
    /// Makes slow corrections weigh as much as the fast stroke.
    pub log_speed: Vec<f64>,
    pub acceleration: Vec<f64>,
    /// The top speed.
    pub peak: f64,
    /// The sample with the top speed.
    pub top: usize,
    /// The first and last samples of the stroke that has the top speed.
    pub stroke: (usize, usize),
    /// The first sample with a twentieth of the way behind it.
    pub onset: usize,
    /// The sample from which the pointer stays put.
    pub rest: usize,
}

impl<'a> Trace<'a> {
    /// `None` for a movement that is broken, unfinished, or too short or too slow.
    pub fn of(movement: &'a Movement) -> Option<Self> {
        let lists = [&movement.path, &movement.presses, &movement.releases];
        if !lists.into_iter().all(|samples| is_sound(samples)) {
            return None;
        }
        let path: Vec<_> = movement.approach().collect();
        let (start, press) = (vector(path.first()?.at), *path.last()?);
        let way = vector(press.at) - start;
        let length = size(way);
        if !LENGTHS.contains(&length) || !DURATIONS.contains(&press.time) {
            return None;
        }
        let heading = way / length;
        // Counted back from the press, where the features are sharpest.
        let moments = (0..=(press.time / STEP - 1e-6).ceil() as u32).rev();
        let mut next = 0;
        let mut at = |back| {
            let time = press.time - STEP * f64::from(back);
            next += path[next..].iter().take_while(|s| s.time <= time).count();
            position(&path, next, time)
        };
        let place: Vec<_> = moments
            .map(|back| (at(back) - start) * heading.conj())
            .collect();
        let smoothed = smooth(&place, USUAL);
        let velocity = slope(&smoothed);
        let coarse_velocity = slope(&smooth(&place, COARSE));
        let speed = sizes(&velocity);
        let coarse_speed = sizes(&coarse_velocity);
        let swings = |floor: f64| {
            let swing =
                |k: usize| (velocity[k] - coarse_velocity[k]) * (floor / (coarse_speed[k] + floor));
            let swings: Vec<_> = (0..speed.len()).map(swing).collect();
            let energy: f64 = swings.iter().map(Vector::norm_sqr).sum();
            let turn = heading / (energy + TINY).sqrt();
            swings.into_iter().map(|swing| swing * turn).collect()
        };
        let top = (0..speed.len()).max_by(|&a, &b| speed[a].total_cmp(&speed[b]))?;
        let left: Vec<_> = place.iter().map(|at| size(at - length)).collect();
        let travelled = smoothed.windows(2).scan(0.0, |sum, pair| {
            *sum += size(pair[1] - pair[0]);
            Some(*sum)
        });
        Some(Self {
            movement,
            seconds: press.time,
            length,
            heading,
            gone: sizes(&place),
            travelled: [0.0].into_iter().chain(travelled).collect(),
            fine_velocity: slope(&smooth(&place, FINE)),
            swings: swings(SWING_FLOOR),
            slow_swings: swings(SLOW_SWING_FLOOR),
            log_speed: speed
                .iter()
                .map(|speed| (speed + SPEED_SHIFT).ln())
                .collect(),
            acceleration: slope(&speed),
            peak: speed[top],
            top,
            stroke: (
                stroke_end(&speed, top, (0..top).rev(), STROKE_BEGINS),
                stroke_end(&speed, top, top + 1..speed.len(), STROKE_ENDS),
            ),
            onset: place.iter().position(|at| at.re >= ONSET * length)?,
            rest: left.iter().rposition(|&left| left > AT_REST)? + 1,
            place,
            left,
            velocity,
            coarse_velocity,
            coarse_speed,
            speed,
        })
    }

    pub fn time(&self, sample: usize) -> f64 {
        self.seconds - STEP * (self.place.len() - 1 - sample) as f64
    }

    /// One of this trace's series, between its samples.
    pub fn at<T: Value>(&self, series: &[T], time: f64) -> T {
        let index = ((time - self.time(0)) / STEP).clamp(0.0, (series.len() - 1) as f64);
        let before = (index as usize).min(series.len() - 2);
        series[before] + (series[before + 1] - series[before]) * (index - before as f64)
    }

    /// When the pointer first had this share of the way behind it.
    pub fn reach(&self, share: f64) -> f64 {
        self.first(|sample| self.place[sample].re, share * self.length)
    }

    /// When the pointer first was this far from the start.
    pub fn leave(&self, radius: f64) -> f64 {
        self.first(|sample| self.gone[sample], radius)
    }

    /// From when on the pointer stayed this near to the press.
    pub fn settle(&self, radius: f64) -> f64 {
        let outside = self.left.iter().rposition(|&left| left > radius);
        outside.map_or(0.0, |last| {
            self.crossing(|sample| self.left[sample], radius, last)
        })
    }

    /// The samples from the onset to the press.
    pub fn under_way(&self) -> Range<usize> {
        self.onset..self.place.len()
    }

    /// The samples with more than this share of the top speed.
    pub fn faster(&self, share: f64) -> impl Iterator<Item = usize> + Clone {
        (0..self.speed.len()).filter(move |&sample| self.speed[sample] > share * self.peak)
    }

    fn first(&self, series: impl Fn(usize) -> f64, level: f64) -> f64 {
        let after = (1..self.place.len()).find(|&sample| series(sample) >= level);
        after.map_or(self.seconds, |after| {
            self.crossing(series, level, after - 1)
        })
    }

    fn crossing(&self, series: impl Fn(usize) -> f64, level: f64, before: usize) -> f64 {
        let (from, to) = (
            series(before),
            series((before + 1).min(self.place.len() - 1)),
        );
        self.time(before) + STEP * (level - from) / (to - from)
    }
}

pub fn vector(point: Point) -> Vector {
    Vector::new(point.x, point.y)
}

fn is_sound(samples: &[Sample]) -> bool {
    let is_finite = |s: &Sample| (s.time + s.at.x + s.at.y).is_finite() && s.time >= 0.0;
    samples.iter().all(is_finite) && samples.is_sorted_by_key(|sample| sample.time)
}

/// `next` is the first sample after `time`.
fn position(path: &[Sample], next: usize, time: f64) -> Vector {
    let before = path[next.saturating_sub(1)];
    let Some(after) = path.get(next).filter(|_| next > 0 && time > 0.0) else {
        return vector(if time > 0.0 { before.at } else { path[0].at });
    };
    let span = (after.time - before.time).min(LONGEST_REPORT);
    let to_come = ((after.time - time) / span).min(1.0);
    vector(after.at) + (vector(before.at) - vector(after.at)) * to_come
}

/// Walks away from the top until the speed falls to the share `floor`, or to a dip.
fn stroke_end(speed: &[f64], top: usize, away: impl Iterator<Item = usize>, floor: f64) -> usize {
    let mut end = top;
    for next in away {
        let share = speed[end] / speed[top];
        if share <= floor || (share < DIP && speed[next] > speed[end]) {
            break;
        }
        end = next;
    }
    end
}
