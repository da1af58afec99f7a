//! A recorded movement, changed a little in the hope of passing as new.

use mousedyn_model::movement::{Movement, Point, Sample};
use rand::{Rng, RngExt};

use crate::simulate::motion::{add, normal, turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disguise {
    None,
    /// Shifted, turned by up to 11 degrees, and resized by up to a fifth.
    Moved,
    /// At 125 Hz.
    Resampled,
    /// Up to 15 % faster or slower, and begun up to 80 ms late.
    Stretched,
    /// With noise of 1.5 pixels on every position.
    Jittered,
    All,
}

const TICK: f64 = 0.008;

impl Disguise {
    pub fn apply(self, rng: &mut impl Rng, recorded: &Movement) -> Movement {
        let mut movement = recorded.clone();
        let has = |part| self == part || self == Self::All;
        if has(Self::Moved) {
            let (size, angle) = (rng.random_range(0.8..1.2), rng.random_range(-0.2..0.2_f64));
            let shift = Point::new(rng.random_range(0.0..300.0), rng.random_range(0.0..300.0));
            let place = |at| add(shift, turn(at, size * angle.cos(), size * angle.sin()));
            movement.target = movement.target.map(place);
            samples(&mut movement).for_each(|sample| sample.at = whole(place(sample.at)));
        }
        if has(Self::Stretched) {
            let (pace, delay) = (rng.random_range(0.85..1.15), rng.random_range(0.0..0.08));
            let later = samples(&mut movement).skip(1);
            later.for_each(|sample| sample.time = delay + pace * sample.time);
        }
        if has(Self::Resampled) {
            movement.path = resample(&movement.path);
        }
        if has(Self::Jittered) {
            for sample in samples(&mut movement).skip(1) {
                let noise = Point::new(1.5 * normal(rng), 1.5 * normal(rng));
                sample.at = whole(add(sample.at, noise));
            }
        }
        movement
    }
}

fn samples(movement: &mut Movement) -> impl Iterator<Item = &mut Sample> {
    let clicks = movement.presses.iter_mut().chain(&mut movement.releases);
    movement.path.iter_mut().chain(clicks)
}

fn resample(path: &[Sample]) -> Vec<Sample> {
    let mut made: Vec<_> = path.first().copied().into_iter().collect();
    for pair in path.windows(2) {
        let (before, after) = (pair[0], pair[1]);
        // A longer silence was rest.
        let since = before.time.max(after.time - 0.02);
        let way = Point::new(after.at.x - before.at.x, after.at.y - before.at.y);
        for tick in (since / TICK) as u64 + 1..=(after.time / TICK) as u64 {
            let time = tick as f64 * TICK;
            let share = (time - since) / (after.time - since);
            let at = whole(add(before.at, turn(way, share, 0.0)));
            made.push(Sample { time, at });
        }
    }
    made
}

pub(super) fn whole(point: Point) -> Point {
    Point::new(point.x.round(), point.y.round())
}
