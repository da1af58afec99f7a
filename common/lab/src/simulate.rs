//! Simulated people, for testing the plumbing and for demonstration. They say nothing of accuracy.

pub mod motion;

use std::f64::consts::PI;

use mousedyn_model::movement::{Movement, Point, Sample};
use mousedyn_model::recording::{Recording, Row};
use mousedyn_model::task::{FIELD, TARGET_WIDTH, Target, Task};
use rand::rngs::StdRng;
use rand::{Rng, RngExt, SeedableRng};

use self::motion::{TICK, add, minimum_jerk, normal, turn, vary};

/// Bounds, in seconds, that keep a simulated movement from counting as a slip.
const QUICKEST_APPROACH: f64 = 0.4;
const SLOWEST_APPROACH: f64 = 2.0;
const QUICKEST_CLICK: f64 = 0.04;
const SLOWEST_CLICK: f64 = 0.2;

/// Lasting habits of a simulated hand. Times are in seconds.
#[derive(Clone, Debug)]
pub struct Person {
    /// Every habit is drawn from it.
    pub seed: u64,
    reaction: f64,
    /// How long the first stroke takes over 400 pixels.
    sweep: f64,
    /// Below 1, a stroke's top speed comes early.
    skew: f64,
    /// The share of the way that the first stroke covers.
    reach: f64,
    /// How far a stroke lands from its aim, as a share of its length.
    scatter: f64,
    /// How far a stroke bends to the right, as a share of its length.
    bow: f64,
    wobble: f64,
    /// From one stroke's end to the next's start. Below zero they overlap.
    hesitation: f64,
    correction: f64,
    /// From coming to rest to pressing.
    dwell: f64,
    hold: f64,
    gap: f64,
    /// Where in the target they aim, in pixels from its centre.
    aim: Point,
}

/// One push of the hand. A movement is a long one and some corrections.
struct Push {
    start: f64,
    seconds: f64,
    by: Point,
    skew: f64,
    /// Departures from a straight, smooth stroke: the weights of sine waves that vanish at its ends.
    along: [f64; 6],
    across: [f64; 6],
}

impl Person {
    /// The same seed gives the same person.
    pub fn new(seed: u64) -> Self {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut between = |low: f64, high: f64| low * (high / low).powf(rng.random());
        Self {
            seed,
            reaction: between(0.12, 0.36),
            sweep: between(0.22, 0.62),
            skew: between(0.55, 1.15),
            reach: between(0.8, 1.08),
            scatter: between(0.025, 0.07),
            bow: between(1.0, 1.2) - 1.1,
            wobble: between(0.015, 0.05),
            hesitation: between(0.02, 0.2) - 0.08,
            correction: between(0.12, 0.3),
            dwell: between(0.02, 0.3),
            hold: between(0.05, 0.16),
            gap: between(0.05, 0.15),
            aim: Point::new(between(100.0, 120.0) - 110.0, between(100.0, 120.0) - 110.0),
        }
    }

    /// Moves to the target and clicks it as asked, without a slip.
    pub fn movement(&self, rng: &mut impl Rng, from: Point, target: Target) -> Movement {
        let strokes = self.strokes(rng, from, target.centre);
        let rest = strokes.iter().map(Push::end).fold(0.0, f64::max);
        let planned = rest + vary(rng, self.dwell, 0.25);
        let ticks =
            (planned.clamp(QUICKEST_APPROACH + TICK, SLOWEST_APPROACH - TICK) / TICK).round();
        let mut path = vec![Sample {
            time: 0.0,
            at: on_field(from),
        }];
        for tick in 1..=ticks as u32 {
            let moment = planned * f64::from(tick) / ticks;
            let moved = strokes.iter().map(|stroke| stroke.offset(moment));
            let at = on_field(moved.fold(from, add));
            // A mouse at rest reports nothing.
            if path.last().is_some_and(|last| last.at != at) {
                let time = f64::from(tick) * TICK;
                path.push(Sample { time, at });
            }
        }
        let at = path[path.len() - 1].at;
        let mut click_time = |usual| {
            let seconds = vary(rng, usual, 0.11).clamp(QUICKEST_CLICK, SLOWEST_CLICK);
            (seconds / TICK).round() * TICK
        };
        let (mut presses, mut releases) = (Vec::new(), Vec::new());
        let mut time = ticks * TICK;
        for _ in 0..target.click.presses() {
            presses.push(Sample { time, at });
            time += click_time(self.hold);
            releases.push(Sample { time, at });
            time += click_time(self.gap);
        }
        Movement {
            click: target.click,
            target: Some(target.centre),
            width: Some(TARGET_WIDTH),
            path,
            presses,
            releases,
        }
    }

    /// Works through a fresh task. The ways to start points are left out, as at login.
    pub fn attempt(&self, rng: &mut impl Rng, movements: usize) -> Vec<Movement> {
        let mut task = Task::new(StdRng::from_rng(rng));
        let mut at = Point::new(FIELD.x / 2.0, FIELD.y / 2.0);
        let mut made = Vec::with_capacity(movements);
        while made.len() < movements {
            let target = task.target();
            let movement = self.movement(rng, at, target);
            at = movement.presses[0].at;
            if !target.is_start {
                made.push(movement);
            }
            task.complete();
        }
        made
    }

    /// Moves to so many places and clicks, as the watch sees it.
    pub fn work(&self, sitting: u64, movements: usize) -> Vec<Row> {
        let mut rng = self.chance(sitting);
        let (mut rows, mut at) = (Vec::new(), Point::new(FIELD.x / 2.0, FIELD.y / 2.0));
        let mut task = Task::new(StdRng::from_rng(&mut rng));
        for _ in 0..movements {
            let movement = self.movement(&mut rng, at, task.target());
            task.complete();
            at = movement.presses[0].at;
            let start = rows.last().map_or(0.0, |row: &Row| row.time);
            let recording = Recording::from_movements(&[vec![movement]]);
            // The target, and the pointer's place at its appearance, are no input.
            rows.extend(recording.attempts()[0][2..].iter().map(|row| Row {
                time: start + row.time,
                event: row.event.clone(),
            }));
        }
        rows
    }

    /// Each sitting goes differently, and the same one always alike.
    pub fn chance(&self, sitting: u64) -> StdRng {
        StdRng::seed_from_u64(self.seed.rotate_left(32) ^ sitting)
    }

    /// Strokes that end well inside the target.
    fn strokes(&self, rng: &mut impl Rng, from: Point, centre: Point) -> Vec<Push> {
        let inside = TARGET_WIDTH / 2.0 - 4.0;
        let mut aim = |bias: f64| (bias + 6.0 * normal(rng)).clamp(-inside / 2.0, inside / 2.0);
        let goal = add(centre, Point::new(aim(self.aim.x), aim(self.aim.y)));
        let mut strokes = Vec::new();
        let (mut at, mut start) = (from, vary(rng, self.reaction, 0.14));
        while strokes.is_empty() || at.distance(goal) > inside / 2.0 {
            let way = Point::new(goal.x - at.x, goal.y - at.y);
            let length = at.distance(goal);
            let (reach, scatter, seconds) = if strokes.is_empty() {
                let seconds = self.sweep * (length / 400.0).powf(0.3);
                (self.reach, self.scatter, seconds)
            } else {
                let seconds = self.correction * (length / 40.0).powf(0.2);
                (0.95, 2.0 * self.scatter, seconds)
            };
            let mut waves = || std::array::from_fn(|n| self.wobble * normal(rng) / (n + 1) as f64);
            let (along, mut across): (_, [f64; 6]) = (waves(), waves());
            across[0] += self.bow;
            let stroke = Push {
                start,
                seconds: vary(rng, seconds.max(0.08), 0.12),
                by: turn(
                    way,
                    reach + scatter * normal(rng),
                    0.6 * scatter * normal(rng),
                ),
                skew: vary(rng, self.skew, 0.08),
                along,
                across,
            };
            at = add(at, stroke.by);
            start = start.max(stroke.end() + self.hesitation + 0.02 * normal(rng));
            strokes.push(stroke);
        }
        strokes
    }
}

impl Push {
    fn end(&self) -> f64 {
        self.start + self.seconds
    }

    fn offset(&self, time: f64) -> Point {
        let phase = ((time - self.start) / self.seconds).clamp(0.0, 1.0);
        let progress = minimum_jerk(phase.powf(self.skew));
        let wave = |weights: &[f64]| {
            let term = |(n, weight): (u8, &f64)| weight * (f64::from(n) * PI * progress).sin();
            (1..).zip(weights).map(term).sum::<f64>()
        };
        turn(self.by, progress + wave(&self.along), wave(&self.across))
    }
}

fn on_field(point: Point) -> Point {
    Point::new(
        point.x.round().clamp(0.0, FIELD.x - 1.0),
        point.y.round().clamp(0.0, FIELD.y - 1.0),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simulated_people_never_slip() {
        for seed in 0..100 {
            let attempt = Person::new(seed).attempt(&mut StdRng::seed_from_u64(seed), 32);
            assert_eq!(attempt.len(), 32);
            for movement in &attempt {
                let target = Target {
                    centre: movement.target.unwrap(),
                    click: movement.click,
                    is_start: false,
                };
                assert_eq!(movement.presses.len(), movement.click.presses());
                assert!(movement.presses.iter().all(|s| target.contains(s.at)));
                assert!((0.4..=2.0).contains(&movement.presses[0].time));
                assert!(movement.path.iter().all(|s| s.at == on_field(s.at)));
                let clicks = movement.presses.iter().zip(&movement.releases);
                let times: Vec<_> = clicks.flat_map(|(down, up)| [down.time, up.time]).collect();
                assert!(times.windows(2).all(|pair| pair[1] - pair[0] >= 0.035));
            }
        }
    }

    #[test]
    fn the_same_seeds_give_the_same_attempt() {
        let attempt = |person, rng| Person::new(person).attempt(&mut StdRng::seed_from_u64(rng), 4);
        assert_eq!(attempt(1, 1), attempt(1, 1));
        assert_ne!(attempt(1, 1), attempt(1, 2));
        assert_ne!(attempt(1, 1), attempt(2, 1));
    }
}
