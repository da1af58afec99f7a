//! A movement's approach, turned and scaled to lead from (0, 0) to (1, 0).

use std::ops::Range;

use crate::movement::{Movement, Point, Sample};

/// In pixels. Shorter movements are too coarse to be told apart; the task has none.
const LENGTHS: Range<f64> = 100.0..1e6;
/// A pointer at rest reports nothing, so a longer gap means that it rested, and then moved
/// for this many seconds.
const LONGEST_STEP: f64 = 0.035;

pub struct Course {
    /// At least two, in order.
    samples: Vec<Sample>,
}

impl Course {
    /// `None` for a movement that is unfinished, short or broken.
    pub fn of(movement: &Movement) -> Option<Self> {
        let start = movement.approach().next()?.at;
        let end = movement.presses.first()?.at;
        let length = start.distance(end);
        let way = Point::new(end.x - start.x, end.y - start.y);
        let turn = |sample: Sample| {
            let (x, y) = (sample.at.x - start.x, sample.at.y - start.y);
            let (along, across) = (x * way.x + y * way.y, y * way.x - x * way.y);
            let at = Point::new(along / (length * length), across / (length * length));
            Sample { at, ..sample }
        };
        let course = Self {
            samples: movement.approach().map(turn).collect(),
        };
        let is_finite = |sample: &Sample| (sample.time + sample.at.x + sample.at.y).is_finite();
        let is_sound = LENGTHS.contains(&length)
            && course.samples.iter().all(is_finite)
            && course.samples.is_sorted_by_key(|sample| sample.time);
        is_sound.then_some(course)
    }

    /// When the button went down.
    pub fn seconds(&self) -> f64 {
        self.samples[self.samples.len() - 1].time
    }

    /// Where the pointer was, or would have been between two reports.
    pub fn at(&self, time: f64) -> Point {
        let next = self.samples.partition_point(|sample| sample.time <= time);
        let Some(&[before, after]) = self.samples.get(next.max(1) - 1..=next) else {
            return self.samples[next.max(1) - 1].at;
        };
        let left = ((after.time - time) / step(before, after)).min(1.0);
        Point::new(
            after.at.x + left * (before.at.x - after.at.x),
            after.at.y + left * (before.at.y - after.at.y),
        )
    }

    /// When the pointer first covered a share of the way, which lies between 0 and 1.
    pub fn reaches(&self, share: f64) -> f64 {
        let crossing = self.samples.windows(2).find(|pair| pair[1].at.x >= share);
        crossing.map_or(self.seconds(), |pair| {
            let left = (pair[1].at.x - share) / (pair[1].at.x - pair[0].at.x);
            pair[1].time - left * step(pair[0], pair[1])
        })
    }
}

/// The seconds in which the pointer went from one report to the next.
fn step(before: Sample, after: Sample) -> f64 {
    (after.time - before.time).min(LONGEST_STEP)
}
