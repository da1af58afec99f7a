//! The shape of the path.

use std::ops::Range;

use super::definition::{DIRECTION_ZEROS, Feature, Words, feature, log, signed_log};
use super::shift;
use crate::pointer::series::{Vector, highest, mean, slope};
use crate::pointer::trace::{FAST_SHARE, Trace};

const WINDING: Words = ["takes a straighter way", "takes a more winding way"];
const SIDE: Words = ["bows more to the left", "bows more to the right"];
const FAR: Words = ["stops short of the target more", "overshoots more"];

// Shares of the way at which the pointer's side is taken.
const EARLY: f64 = 0.15;
const MIDDLE: f64 = 0.45;
/// Twice [`MIDDLE`], so that a straight line in the wrong direction has no arc.
const LATE: f64 = 0.9;

// Below these sizes a signed quantity counts in proportion, and above them by its logarithm.
const REACH_UNIT: f64 = 0.1;
const BOW_UNIT: f64 = 0.05;
const SIDE_UNIT: f64 = 0.03;
const ARC_UNIT: f64 = 0.033;
/// In radians.
const TURN_UNIT: f64 = 0.33;

/// The shift of a turn's change in one sample, in radians, and the zeros that steady its mean.
const TURN_SHIFT: f64 = 0.001;
const TURN_ZEROS: f64 = 2.0;
/// The share of the top speed from which sideways force is measured.
const FORCEFUL: f64 = 0.15;
/// The shift of that force, in top speeds a second.
const FORCE_SHIFT: f64 = 0.05;
/// Pixels a second at which the hand corrects.
const CORRECTING: Range<f64> = 15.0..300.0;

pub const FEATURES: &[Feature] = &[
    feature("detour", WINDING, |t| {
        log(t.travelled.last()? / t.length - 1.0, shift::FINE_SHARE)
    })
    .folded(),
    feature("widest", WINDING, |t| {
        log(
            highest(t.place.iter().map(|at| at.im.abs())) / t.length,
            shift::SHARE,
        )
    }),
    feature("overshoot", FAR, |t| {
        log(
            highest(t.place.iter().map(|at| at.re)) / t.length - 1.0,
            shift::FINE_SHARE,
        )
    }),
    feature("stroke_reach", FAR, |t| {
        signed_log(t.place[t.stroke.1].re / t.length - 1.0, REACH_UNIT)
    })
    .folded(),
    feature("bow", SIDE, |t| {
        let weighted: f64 = t
            .place
            .iter()
            .zip(&t.speed)
            .map(|(at, speed)| at.im * speed)
            .sum();
        signed_log(weighted / t.speed.iter().sum::<f64>() / t.length, BOW_UNIT)
    }),
    feature("early_side", SIDE, |t| {
        signed_log(side(t, EARLY), SIDE_UNIT)
    }),
    feature("arc", SIDE, |t| {
        signed_log(side(t, MIDDLE) - side(t, LATE) / 2.0, ARC_UNIT)
    }),
    feature("net_turn", [SIDE[1], SIDE[0]], |t| {
        signed_log(turns(t).flatten().sum(), TURN_UNIT)
    }),
    feature("turn_change", WINDING, |t| {
        let turns: Vec<_> = turns(t).collect();
        let changes = turns
            .windows(2)
            .filter_map(|pair| Some((pair[1]? - pair[0]?).abs()));
        log(mean(changes, TURN_ZEROS), TURN_SHIFT)
    }),
    feature("sideways_force", WINDING, |t| {
        let change = slope(&t.velocity);
        let sideways = |k: usize| {
            (change[k] * t.velocity[k].conj()).im.abs() / (t.speed[k] + shift::SLOW_SPEED)
        };
        log(
            mean(t.faster(FORCEFUL).map(sideways), 0.0) / t.peak,
            FORCE_SHIFT,
        )
    }),
    feature(
        "corrections_level",
        [
            "corrects more up and down",
            "corrects more from side to side",
        ],
        |t| {
            Some(mean(
                correction_axes(t).map(|axis| axis.re),
                DIRECTION_ZEROS,
            ))
        },
    ),
    feature(
        "corrections_slant",
        [
            "corrects more along the rising diagonal",
            "corrects more along the falling diagonal",
        ],
        |t| {
            Some(mean(
                correction_axes(t).map(|axis| axis.im),
                DIRECTION_ZEROS,
            ))
        },
    ),
];

/// How far to the right the pointer was at a share of the way, as a share of the way.
fn side(t: &Trace, share: f64) -> f64 {
    t.at(&t.place, t.reach(share)).im / t.length
}

/// Radians to the right from each sample to the next; `None` where the motion is slow.
fn turns(t: &Trace) -> impl Iterator<Item = Option<f64>> {
    (1..t.speed.len()).map(|k| {
        let is_fast = t.speed[k].min(t.speed[k - 1]) > FAST_SHARE * t.peak;
        is_fast.then(|| (t.velocity[k] * t.velocity[k - 1].conj()).arg())
    })
}

/// Directions of slow motion on the screen, with the angle doubled so that opposites agree.
fn correction_axes(t: &Trace) -> impl Iterator<Item = Vector> {
    let slow = t.under_way().filter(|&k| CORRECTING.contains(&t.speed[k]));
    slow.map(|k| (t.velocity[k] * t.heading / t.speed[k]).powi(2))
}
