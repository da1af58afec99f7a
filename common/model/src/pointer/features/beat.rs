//! How quickly one push follows another, and whether a push starts or ends more sharply.

use super::definition::{Feature, Words, feature, log};
use crate::pointer::series::{autocorrelation, lean, mean, slope, steps};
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

pub const FEATURES: &[Feature] = &[
    feature("pace_echo_40_ms", SLOW, |t| echo(&paces(t), 4)),
    feature("pace_echo_80_ms", SLOW, |t| echo(&paces(t), 8)),
    feature("pace_echo_140_ms", QUICK, |t| echo(&paces(t), 14)),
    feature("pace_echo_190_ms", QUICK, |t| echo(&paces(t), 19)),
    feature("pace_change_echo", SLOW, |t| {
        echo(&Vec::from_iter(steps(&paces(t))), 3)
    }),
    feature("push_echo_60_ms", SLOW, |t| echo(&t.acceleration, 6)),
    feature("push_echo_100_ms", SLOW, |t| echo(&t.acceleration, 10)),
    feature("push_echo_160_ms", QUICK, |t| echo(&t.acceleration, 16)),
    feature("jerk_echo", SLOW, |t| echo(&slope(&t.acceleration), 3)),
    feature("sway_echo_30_ms", SWAY, |t| echo(&sways(t, 50.0), 3)),
    feature("sway_echo_60_ms", SWAY, |t| echo(&sways(t, 50.0), 6)),
    feature("fast_sway_echo", SWAY, |t| echo(&sways(t, 600.0), 3)),
    feature(
        "pace_change_lean",
        ["has sharper peaks of speed", "has sharper dips of speed"],
        |t| Some(lean(steps(&paces(t)))),
    ),
    feature("push_lean", SUDDEN, |t| {
        let roots: Vec<_> = t.speed.iter().map(|speed| speed.sqrt()).collect();
        Some(lean(steps(&roots)))
    }),
    feature("push_when_slow", FIRM, |t| log(push(t, 30.0, 150.0), 50.0)),
    feature("push_when_brisk", FIRM, |t| {
        log(push(t, 150.0, 600.0), 200.0)
    }),
];

fn echo(values: &[f64], lag: usize) -> Option<f64> {
    Some(autocorrelation(values, lag))
}

/// The share by which the speed changes from each sample to the next.
fn paces(t: &Trace) -> Vec<f64> {
    steps(&t.log_speed[t.under_way()]).collect()
}

/// What smoothing takes from the velocity across the stroke. Motion slower than `floor` counts less.
fn sways(t: &Trace, floor: f64) -> Vec<f64> {
    let sway = |k: usize| {
        let (stroke, speed) = (t.coarse_velocity[k], t.coarse_speed[k]);
        (t.velocity[k] * stroke.conj()).im / ((speed + 50.0) * (speed + floor))
    };
    (0..t.speed.len()).map(sway).collect()
}

/// The mean size of the acceleration between two speeds.
fn push(t: &Trace, slowest: f64, fastest: f64) -> f64 {
    let between = |&k: &usize| (slowest..fastest).contains(&t.speed[k]);
    let samples = t.under_way().filter(between);
    mean(samples.map(|k| t.acceleration[k].abs()), 1.0)
}
