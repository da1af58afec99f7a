//! Reacting to the target and setting off.

use super::definition::{Feature, Words, feature, log};
use crate::pointer::series::{Vector, highest, size, steps};
use crate::pointer::trace::Trace;

const LATE: Words = ["sets off sooner", "sets off later"];
const EARLY: Words = [
    "is still at the start when the target appears",
    "is already moving as the target appears",
];
const SUDDEN: Words = ["starts more gently", "starts more abruptly"];
const ASTRAY: Words = ["starts more surely", "wanders before setting off"];

pub const FEATURES: &[Feature] = &[
    feature(
        "duration",
        ["is quicker overall", "is slower overall"],
        |t| log(t.seconds, 0.0),
    )
    .folded(),
    feature("reaction", LATE, |t| log(t.reach(0.05), 0.05)).folded(),
    feature("first_stir", LATE, |t| log(t.leave(2.5), 0.03)),
    feature("stir_to_onset", ASTRAY, |t| {
        log(t.reach(0.05) - t.leave(2.5), 0.02)
    }),
    feature("first_5_px", ASTRAY, |t| {
        log(t.leave(5.0) - t.leave(0.5), 0.01)
    }),
    feature("gone_at_100_ms", EARLY, |t| log(t.at(&t.gone, 0.1), 1.0)),
    feature("gone_at_200_ms", EARLY, |t| log(t.at(&t.gone, 0.2), 1.0)),
    feature("gone_at_350_ms", [LATE[1], LATE[0]], |t| {
        log(t.at(&t.gone, 0.35), 1.0)
    }),
    feature("speed_at_3_px", SUDDEN, |t| {
        log(t.at(&t.speed, t.leave(3.0)), 15.0)
    }),
    feature("speed_at_10_px", SUDDEN, |t| {
        log(t.at(&t.speed, t.leave(10.0)), 15.0)
    }),
    feature("sharpest_start", SUDDEN, |t| {
        log(highest(steps(&t.log_speed[..=t.top])), 0.03)
    }),
    feature("path_before_onset", ASTRAY, |t| {
        log(t.travelled[t.onset.saturating_sub(10)], 1.0)
    }),
    feature("backswing", ASTRAY, |t| {
        log(highest(t.place.iter().map(|at| -at.re)), 1.0)
    }),
    feature(
        "first_step_ahead",
        [
            "first moves away from the target",
            "first moves toward the target",
        ],
        |t| Some(first_step(t).re),
    ),
    feature(
        "first_step_right",
        ["first drifts left", "first drifts right"],
        |t| Some((first_step(t) * t.heading).re),
    ),
    feature(
        "first_step_down",
        ["first drifts up", "first drifts down"],
        |t| Some((first_step(t) * t.heading).im),
    ),
];

/// The direction of the first 4 pixels.
fn first_step(t: &Trace) -> Vector {
    let step = t.at(&t.place, t.leave(4.0));
    step / (size(step) + 1e-9)
}
