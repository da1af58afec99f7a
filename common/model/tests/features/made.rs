//! Makes a movement from its velocity, and compares its features with what is expected.

use std::f64::consts::TAU;

use mousedyn_model::movement::{Click, Movement, Point, Sample};
use mousedyn_model::pointer::{FEATURES, Observation};
use nalgebra::Complex;

/// On the screen: `RIGHT * 3.0 + DOWN` is three pixels to the right and one down.
pub type Vector = Complex<f64>;
pub const RIGHT: Vector = Vector::new(1.0, 0.0);
pub const DOWN: Vector = Vector::new(0.0, 1.0);
/// The seconds of smoothing in the scorer's speed.
pub const SMOOTHING: f64 = 0.016;
const TICK: f64 = 0.001;

/// A movement with a report every millisecond, and a press at the end.
pub fn movement(seconds: f64, velocity: impl Fn(f64) -> Vector) -> Movement {
    let mut at = Vector::new(500.0, 500.0);
    let sample = |tick: u32| {
        let time = f64::from(tick) * TICK;
        let sample = Sample {
            time,
            at: Point::new(at.re, at.im),
        };
        at += velocity(time + TICK / 2.0) * TICK;
        sample
    };
    let path: Vec<_> = (0..=(seconds / TICK).round() as u32).map(sample).collect();
    Movement {
        click: Click::Single,
        target: None,
        width: None,
        presses: vec![path[path.len() - 1]],
        releases: Vec::new(),
        path,
    }
}

/// A bell-shaped speed that covers one pixel.
pub fn bell(time: f64, middle: f64, deviation: f64) -> f64 {
    (-0.5 * ((time - middle) / deviation).powi(2)).exp() / (deviation * TAU.sqrt())
}

/// An even speed that covers one pixel between two times.
pub fn even(time: f64, from: f64, to: f64) -> f64 {
    f64::from((from..to).contains(&time)) / (to - from)
}

/// The share of a wave's height that is left after so many seconds of smoothing.
pub fn damping(period: f64, smoothing: f64) -> f64 {
    (-0.5 * (TAU * smoothing / period).powi(2)).exp()
}

/// Rises from 0 to 1 in the first fifth of each period, and falls back in the rest.
pub fn sawtooth(time: f64, period: f64) -> f64 {
    let phase = (time / period).fract();
    (phase / 0.2).min((1.0 - phase) / 0.8)
}

pub struct Measured(Observation);

impl Measured {
    pub fn of(movement: &Movement) -> Self {
        Self(Observation::of(movement).unwrap())
    }

    pub fn moving(seconds: f64, velocity: impl Fn(f64) -> Vector) -> Self {
        Self::of(&movement(seconds, velocity))
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.features[FEATURES.iter().position(|one| one.name == name).unwrap()]
    }

    #[track_caller]
    pub fn is(&self, name: &str, expected: f64, within: f64) {
        let value = self.get(name).unwrap();
        assert!(
            (value - expected).abs() <= within,
            "{name} is {value}, not {expected}"
        );
    }

    /// For a feature that is the logarithm of a quantity plus a shift. Allows 5 % of the two.
    #[track_caller]
    pub fn is_log(&self, name: &str, quantity: f64, shift: f64) {
        self.is(name, (quantity + shift).ln(), 0.05);
    }

    /// The same for a quantity with a sign.
    #[track_caller]
    pub fn is_signed_log(&self, name: &str, quantity: f64, unit: f64) {
        self.is(name, (quantity / unit).asinh(), 0.05);
    }
}
