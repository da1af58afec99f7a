//! Reacting to the target and setting off.

use super::definition::{Feature, Words, feature, log};
use super::shift;
use crate::pointer::series::{TINY, Vector, highest, lag, size, steps};
use crate::pointer::trace::{ONSET, Trace};

const LATE: Words = ["sets off sooner", "sets off later"];
const EARLY: Words = [
    "is still at the start when the target appears",
    "is already moving as the target appears",
];
const SUDDEN: Words = ["starts more gently", "starts more abruptly"];
const ASTRAY: Words = ["starts more surely", "wanders before setting off"];

// Radii about the start, in pixels.
/// Any count at all takes the pointer out of this one.
const STILL: f64 = 0.5;
/// A hand that merely rests on the mouse stays within this one.
const STIR: f64 = 2.5;
const FIRST_STEP: f64 = 4.0;
/// Milliseconds before the onset that belong to the stroke, and so are no wandering.
const RUN_UP: u32 = 100;

pub const FEATURES: &[Feature] = &[
    feature(
        "duration",
        ["is quicker overall", "is slower overall"],
        |t| log(t.seconds, 0.0),
    )
    .folded(),
    feature("reaction", LATE, |t| log(t.reach(ONSET), shift::GLANCE)).folded(),
    feature("first_stir", LATE, |t| log(t.leave(STIR), shift::WAIT)),
    feature("stir_to_onset", ASTRAY, |t| {
        log(t.reach(ONSET) - t.leave(STIR), shift::PHASE)
    }),
    feature("first_5_px", ASTRAY, |t| {
        log(t.leave(5.0) - t.leave(STILL), shift::STRETCH)
    }),
    feature("gone_at_100_ms", EARLY, |t| {
        log(t.at(&t.gone, 0.1), shift::GONE)
    }),
    feature("gone_at_200_ms", EARLY, |t| {
        log(t.at(&t.gone, 0.2), shift::GONE)
    }),
    feature("gone_at_350_ms", [LATE[1], LATE[0]], |t| {
        log(t.at(&t.gone, 0.35), shift::GONE)
    }),
    feature("speed_at_3_px", SUDDEN, |t| {
        log(t.at(&t.speed, t.leave(3.0)), shift::STARTING_SPEED)
    }),
    feature("speed_at_10_px", SUDDEN, |t| {
        log(t.at(&t.speed, t.leave(10.0)), shift::STARTING_SPEED)
    }),
    feature("sharpest_start", SUDDEN, |t| {
        log(highest(steps(&t.log_speed[..=t.top])), shift::PACE)
    }),
    feature("path_before_onset", ASTRAY, |t| {
        log(
            t.travelled[t.onset.saturating_sub(lag(RUN_UP))],
            shift::GONE,
        )
    }),
    feature("backswing", ASTRAY, |t| {
        log(highest(t.place.iter().map(|at| -at.re)), shift::GONE)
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

/// The direction of the first few pixels.
fn first_step(t: &Trace) -> Vector {
    let step = t.at(&t.place, t.leave(FIRST_STEP));
    step / (size(step) + TINY)
}
