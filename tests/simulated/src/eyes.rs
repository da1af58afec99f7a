//! A simulated person's eyes.

use std::f64::consts::TAU;

use mousedyn_lab::simulate::Person;
use mousedyn_lab::simulate::motion::{TICK, add, minimum_jerk, normal, turn, vary};
use mousedyn_model::gaze::{Look, Sight};
use mousedyn_model::movement::{Movement, Point};
use rand::rngs::StdRng;
use rand::{Rng, RngExt, SeedableRng};

/// Lasting habits of simulated eyes. Times are in seconds.
struct Habits {
    latency: f64,
    /// How long a jump of 350 pixels takes.
    sweep: f64,
    /// The share of the way that the first jump covers.
    gain: f64,
    /// How far the pupil swings past its goal, in pixels, and the period of that swing.
    swing: (f64, f64),
    /// From the first jump's end to the correction.
    pause: f64,
    /// In pixels.
    tremor: Point,
}

pub trait Looks {
    /// The eyes during a movement, at 125 Hz: a jump, a swing, a correction, and at times a blink.
    fn look(&self, rng: &mut impl Rng, movement: &Movement) -> Look;
}

impl Looks for Person {
    fn look(&self, rng: &mut impl Rng, movement: &Movement) -> Look {
        let eyes = Habits::new(self.seed);
        let from = (movement.path.first()).map_or(Point::default(), |first| first.at);
        let clicked = movement.presses.first().map(|press| press.at);
        let target = movement.target.or(clicked).unwrap_or(from);
        let way = Point::new(target.x - from.x, target.y - from.y);
        let length = from.distance(target).max(1.0);
        let start = vary(rng, eyes.latency, 0.12);
        let seconds = vary(rng, eyes.sweep * (length / 350.0).powf(0.4), 0.06);
        let (gain, swing) = (vary(rng, eyes.gain, 0.03), vary(rng, eyes.swing.0, 0.2));
        let correction = start + seconds + vary(rng, eyes.pause, 0.2);
        let blink = rng.random_range(0.5..12.0);
        let sight = |tick: u32| {
            let time = f64::from(tick) * TICK;
            let jump =
                |start: f64, seconds| minimum_jerk(f64::clamp((time - start) / seconds, 0.0, 1.0));
            let turns = (time - start - 0.8 * seconds).max(0.0) / eyes.swing.1;
            let share = gain * jump(start, seconds)
                + (1.0 - gain) * jump(correction, 0.03)
                + swing / length * (TAU * turns).sin() * (-2.0 * turns).exp();
            let noise = Point::new(eyes.tremor.x * normal(rng), eyes.tremor.y * normal(rng));
            let at = add(add(from, turn(way, share, 0.0)), noise);
            Sight {
                time,
                at: (!(blink..blink + 0.12).contains(&time)).then_some(at),
            }
        };
        let ticks = (movement.seconds() / TICK).round() as u32;
        Look {
            from: Some(from),
            target,
            samples: (0..ticks).map(sight).collect(),
        }
    }
}

impl Habits {
    fn new(seed: u64) -> Self {
        let mut rng = StdRng::seed_from_u64(seed ^ u64::from_be_bytes(*b"eyes    "));
        let mut between = |low: f64, high: f64| low * (high / low).powf(rng.random());
        Self {
            latency: between(0.13, 0.24),
            sweep: between(0.04, 0.075),
            gain: between(0.85, 0.97),
            swing: (between(4.0, 40.0), between(0.03, 0.05)),
            pause: between(0.1, 0.2),
            tremor: Point::new(between(0.3, 1.3), between(0.3, 1.3)),
        }
    }
}
