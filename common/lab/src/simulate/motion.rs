//! The arithmetic that simulated hands and eyes, and forgeries, are made with.

use mousedyn_model::movement::Point;
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

/// Seconds between reports: 125 Hz.
pub const TICK: f64 = 0.008;

/// The share of the way that the smoothest possible movement has covered at a share of its time.
pub fn minimum_jerk(phase: f64) -> f64 {
    phase.powi(3) * (10.0 - 15.0 * phase + 6.0 * phase * phase)
}

/// `along` times the way, plus `across` times the way turned to the right.
pub fn turn(way: Point, along: f64, across: f64) -> Point {
    Point::new(
        along * way.x - across * way.y,
        along * way.y + across * way.x,
    )
}

pub fn add(a: Point, b: Point) -> Point {
    Point::new(a.x + b.x, a.y + b.y)
}

pub fn normal(rng: &mut impl Rng) -> f64 {
    rng.sample(StandardNormal)
}

/// A value that differs from the usual one by about the share `spread`.
pub fn vary(rng: &mut impl Rng, usual: f64, spread: f64) -> f64 {
    usual * (spread * normal(rng)).exp()
}
