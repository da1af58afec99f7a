//! The kinds of motion that automation tools offer, with a person's pauses and click times.

use std::f64::consts::PI;

use mousedyn_model::movement::{Movement, Point, Sample};
use rand::{Rng, RngExt};

use super::replay::whole;
use crate::simulate::motion::{add, minimum_jerk, normal, turn, vary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generator {
    /// Straight, at an even or an eased pace.
    Line,
    /// A cubic curve through random control points.
    Bezier,
    /// The smoothest stroke, slightly bent, with noise from white to slowly wandering.
    MinimumJerk,
    /// A mass that is pulled to the target and blown about on the way.
    WindAndGravity,
}

/// A generator with one choice of settings. Times are in seconds.
pub struct Program {
    generator: Generator,
    tick: f64,
    reaction: f64,
    /// How long a stroke of 400 pixels takes.
    sweep: f64,
    dwell: f64,
    hold: f64,
    gap: f64,
    /// How much each of these times differs from one movement to the next.
    variation: f64,
    easing: fn(f64) -> f64,
    /// How far a curve strays from the line, as a share of its length.
    bend: f64,
    /// In pixels.
    noise: f64,
    /// How long the noise takes to forget itself.
    memory: f64,
}

const EASINGS: [fn(f64) -> f64; 4] = [
    |phase| phase,
    |phase| 1.0 - (1.0 - phase).powi(2),
    |phase| 1.0 - (1.0 - phase).powi(3),
    minimum_jerk,
];

impl Generator {
    pub const ALL: [Self; 4] = [
        Self::Line,
        Self::Bezier,
        Self::MinimumJerk,
        Self::WindAndGravity,
    ];
}

impl Program {
    /// Draws settings from the range of people, as someone would who never saw the owner.
    pub fn new(rng: &mut impl Rng, generator: Generator) -> Self {
        let easing = EASINGS[rng.random_range(0..EASINGS.len())];
        let mut between = |low: f64, high: f64| low * (high / low).powf(rng.random());
        Self {
            generator,
            tick: between(0.004, 0.016),
            reaction: between(0.08, 0.3),
            sweep: between(0.3, 0.8),
            dwell: between(0.03, 0.25),
            hold: between(0.06, 0.13),
            gap: between(0.06, 0.14),
            variation: between(0.08, 0.3),
            easing,
            bend: between(0.03, 0.25),
            noise: between(0.4, 5.0),
            memory: between(0.002, 0.3),
        }
    }

    /// Makes a movement anew, from its start to the place of its first press.
    pub fn movement(&self, rng: &mut impl Rng, asked: &Movement) -> Option<Movement> {
        let (from, to) = (asked.path.first()?.at, asked.presses.first()?.at);
        let way = Point::new(to.x - from.x, to.y - from.y);
        let usual = self.sweep * (from.distance(to) / 400.0).powf(0.3);
        let ticks = (vary(rng, usual, self.variation) / self.tick).ceil() as u32;
        let offsets = match self.generator {
            Generator::Line => self.line(way, ticks),
            Generator::Bezier => self.bezier(rng, way, ticks),
            Generator::MinimumJerk => self.noisy_stroke(rng, way, ticks),
            Generator::WindAndGravity => self.wind_and_gravity(rng, way),
        };
        let mut movement = asked.clone();
        movement.path.truncate(1);
        let mut time = movement.path[0].time + vary(rng, self.reaction, self.variation);
        let mut at = from;
        for offset in offsets {
            time += self.tick;
            let next = whole(add(from, offset));
            if next != at {
                at = next;
                movement.path.push(Sample { time, at });
            }
        }
        time += vary(rng, self.dwell, self.variation);
        (movement.presses, movement.releases) = (Vec::new(), Vec::new());
        for _ in 0..asked.click.presses() {
            movement.presses.push(Sample { time, at });
            time += vary(rng, self.hold, self.variation);
            movement.releases.push(Sample { time, at });
            time += vary(rng, self.gap, self.variation);
        }
        Some(movement)
    }

    fn line(&self, way: Point, ticks: u32) -> Vec<Point> {
        let at = |phase| turn(way, (self.easing)(phase), 0.0);
        phases(ticks).map(at).collect()
    }

    fn bezier(&self, rng: &mut impl Rng, way: Point, ticks: u32) -> Vec<Point> {
        let mut control = |along| Point::new(rng.random_range(along), self.bend * normal(rng));
        let (first, second) = (control(0.1..0.5), control(0.5..1.1));
        let at = |t: f64| {
            let weights = [3.0 * (1.0 - t).powi(2) * t, 3.0 * (1.0 - t) * t * t];
            let along = weights[0] * first.x + weights[1] * second.x + t.powi(3);
            turn(way, along, weights[0] * first.y + weights[1] * second.y)
        };
        phases(ticks).map(self.easing).map(at).collect()
    }

    fn noisy_stroke(&self, rng: &mut impl Rng, way: Point, ticks: u32) -> Vec<Point> {
        let bow = self.bend / 2.0 * normal(rng);
        let kept = (-self.tick / self.memory).exp();
        let fresh = self.noise * (1.0 - kept * kept).sqrt();
        let mut noise = Point::default();
        let at = |progress: f64| {
            let gust = Point::new(fresh * normal(rng), fresh * normal(rng));
            noise = add(turn(noise, kept, 0.0), gust);
            add(noise, turn(way, progress, bow * (PI * progress).sin()))
        };
        phases(ticks).map(minimum_jerk).map(at).collect()
    }

    /// Forces and speeds are in pixels a tick, and in their customary proportions.
    fn wind_and_gravity(&self, rng: &mut impl Rng, way: Point) -> Vec<Point> {
        let mut limit = vary(rng, 800.0 * self.tick / self.sweep, self.variation);
        let (gravity, gusts) = (0.6 * limit, (0.1 + 2.0 * self.bend) * limit);
        let calm = limit * rng.random_range(0.8..4.0);
        let [mut at, mut velocity, mut wind] = [Point::default(); 3];
        let mut offsets = Vec::new();
        // With some settings it circles the target for good.
        while at.distance(way) > 2.0 && offsets.len() < 1000 {
            let left = at.distance(way);
            wind = turn(wind, 3_f64.sqrt().recip(), 0.0);
            if left > calm {
                let mut gust = || rng.random_range(-1.0..1.0) * gusts.min(left) / 5_f64.sqrt();
                wind = add(wind, Point::new(gust(), gust()));
            } else {
                limit = (limit / 5_f64.sqrt()).max(3.0);
            }
            let pull = turn(Point::new(way.x - at.x, way.y - at.y), gravity / left, 0.0);
            velocity = add(velocity, add(wind, pull));
            let speed = velocity.distance(Point::default());
            if speed > limit {
                velocity = turn(velocity, rng.random_range(0.5..1.0) * limit / speed, 0.0);
            }
            at = add(at, velocity);
            offsets.push(at);
        }
        offsets
    }
}

fn phases(ticks: u32) -> impl Iterator<Item = f64> {
    (1..=ticks).map(move |tick| f64::from(tick) / f64::from(ticks))
}
