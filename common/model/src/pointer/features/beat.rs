//! How quickly one push follows another, and whether a push starts or ends more sharply.

use std::ops::Range;

use super::definition::{Feature, Words, feature, log};
use crate::pointer::series::{autocorrelation, lag, lean, mean, slope, steps};
use crate::pointer::trace::Trace;

const SLOW: Words = ["pushes in a quicker beat", "pushes in a slower beat"];
/// Half a beat later a push has turned into its opposite.
const QUICK: Words = [SLOW[1], SLOW[0]];
const SWAY: Words = ["sways more quickly", "sways more slowly"];
const SUDDEN: Words = [
    "slows more suddenly than it speeds up",
    "speeds up more suddenly than it slows",
];
const FIRM: Words = ["pushes more softly", "pushes more firmly"];

/// Milliseconds after which an echo is taken, where its name gives none.
const SOON: u32 = 30;

// In pixels a second.
const SLOW_SPEEDS: Range<f64> = 30.0..150.0;
const BRISK_SPEEDS: Range<f64> = 150.0..600.0;
/// Sway in slower motion counts less.
const SWAY_FLOOR: f64 = 50.0;
const FAST_SWAY_FLOOR: f64 = 600.0;

// The shifts of the pushes at those speeds, in pixels a second squared.
const SLOW_SHIFT: f64 = 50.0;
const BRISK_SHIFT: f64 = 200.0;

pub const FEATURES: &[Feature] = &[
    feature("pace_echo_40_ms", SLOW, |t| echo(&paces(t), 40)),
    feature("pace_echo_80_ms", SLOW, |t| echo(&paces(t), 80)),
    feature("pace_echo_140_ms", QUICK, |t| echo(&paces(t), 140)),
    feature("pace_echo_190_ms", QUICK, |t| echo(&paces(t), 190)),
    feature("pace_change_echo", SLOW, |t| {
        echo(&Vec::from_iter(steps(&paces(t))), SOON)
    }),
    feature("push_echo_60_ms", SLOW, |t| echo(&t.acceleration, 60)),
    feature("push_echo_100_ms", SLOW, |t| echo(&t.acceleration, 100)),
    feature("push_echo_160_ms", QUICK, |t| echo(&t.acceleration, 160)),
    feature("jerk_echo", SLOW, |t| echo(&slope(&t.acceleration), SOON)),
    feature("sway_echo_30_ms", SWAY, |t| echo(&sways(t, SWAY_FLOOR), 30)),
    feature("sway_echo_60_ms", SWAY, |t| echo(&sways(t, SWAY_FLOOR), 60)),
    feature("fast_sway_echo", SWAY, |t| {
        echo(&sways(t, FAST_SWAY_FLOOR), SOON)
    }),
    feature(
        "pace_change_lean",
        ["has sharper peaks of speed", "has sharper dips of speed"],
        |t| Some(lean(steps(&paces(t)))),
    ),
    feature("push_lean", SUDDEN, |t| {
        let roots: Vec<_> = t.speed.iter().map(|speed| speed.sqrt()).collect();
        Some(lean(steps(&roots)))
    }),
    feature("push_when_slow", FIRM, |t| {
        log(push(t, SLOW_SPEEDS), SLOW_SHIFT)
    }),
    feature("push_when_brisk", FIRM, |t| {
        log(push(t, BRISK_SPEEDS), BRISK_SHIFT)
    }),
];

fn echo(values: &[f64], milliseconds: u32) -> Option<f64> {
    Some(autocorrelation(values, lag(milliseconds)))
}

/// The share by which the speed changes from each sample to the next.
fn paces(t: &Trace) -> Vec<f64> {
    steps(&t.log_speed[t.under_way()]).collect()
}

/// What smoothing takes from the velocity across the stroke. Motion slower than `floor` counts less.
fn sways(t: &Trace, floor: f64) -> Vec<f64> {
    let sway = |k: usize| {
        let (stroke, speed) = (t.coarse_velocity[k], t.coarse_speed[k]);
        (t.velocity[k] * stroke.conj()).im / ((speed + SWAY_FLOOR) * (speed + floor))
    };
    (0..t.speed.len()).map(sway).collect()
}

/// The mean size of the acceleration between two speeds.
fn push(t: &Trace, speeds: Range<f64>) -> f64 {
    let between = |&k: &usize| speeds.contains(&t.speed[k]);
    let samples = t.under_way().filter(between);
    mean(samples.map(|k| t.acceleration[k].abs()), 1.0)
}
