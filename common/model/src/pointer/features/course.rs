//! The shape of the path.

use super::definition::{Feature, Words, feature, log, signed_log};
use crate::pointer::series::{Vector, highest, mean, slope};
use crate::pointer::trace::Trace;

const WINDING: Words = ["takes a straighter way", "takes a more winding way"];
const SIDE: Words = ["bows more to the left", "bows more to the right"];
const FAR: Words = ["stops short of the target more", "overshoots more"];

pub const FEATURES: &[Feature] = &[
    feature("detour", WINDING, |t| {
        log(t.travelled.last()? / t.length - 1.0, 0.005)
    })
    .folded(),
    feature("widest", WINDING, |t| {
        log(
            highest(t.place.iter().map(|at| at.im.abs())) / t.length,
            0.01,
        )
    }),
    feature("overshoot", FAR, |t| {
        log(
            highest(t.place.iter().map(|at| at.re)) / t.length - 1.0,
            0.005,
        )
    }),
    feature("stroke_reach", FAR, |t| {
        signed_log(t.place[t.stroke.1].re / t.length - 1.0, 0.1)
    })
    .folded(),
    feature("bow", SIDE, |t| {
        let weighted: f64 = t
            .place
            .iter()
            .zip(&t.speed)
            .map(|(at, speed)| at.im * speed)
            .sum();
        signed_log(weighted / t.speed.iter().sum::<f64>() / t.length, 0.05)
    }),
    feature("early_side", SIDE, |t| signed_log(side(t, 0.15), 0.03)),
    feature("arc", SIDE, |t| {
        signed_log(side(t, 0.45) - side(t, 0.9) / 2.0, 0.033)
    }),
    feature("net_turn", [SIDE[1], SIDE[0]], |t| {
        signed_log(turns(t).flatten().sum(), 0.33)
    }),
    feature("turn_change", WINDING, |t| {
        let turns: Vec<_> = turns(t).collect();
        let changes = turns
            .windows(2)
            .filter_map(|pair| Some((pair[1]? - pair[0]?).abs()));
        log(mean(changes, 2.0), 0.001)
    }),
    feature("sideways_force", WINDING, |t| {
        let change = slope(&t.velocity);
        let sideways = |k: usize| (change[k] * t.velocity[k].conj()).im.abs() / (t.speed[k] + 20.0);
        log(mean(t.faster(0.15).map(sideways), 0.0) / t.peak, 0.05)
    }),
    feature(
        "corrections_level",
        [
            "corrects more up and down",
            "corrects more from side to side",
        ],
        |t| Some(mean(correction_axes(t).map(|axis| axis.re), 3.0)),
    ),
    feature(
        "corrections_slant",
        [
            "corrects more along the rising diagonal",
            "corrects more along the falling diagonal",
        ],
        |t| Some(mean(correction_axes(t).map(|axis| axis.im), 3.0)),
    ),
];

/// How far to the right the pointer was at a share of the way, as a share of the way.
fn side(t: &Trace, share: f64) -> f64 {
    t.at(&t.place, t.reach(share)).im / t.length
}

/// Radians to the right from each sample to the next; `None` where the motion is slow.
fn turns(t: &Trace) -> impl Iterator<Item = Option<f64>> {
    (1..t.speed.len()).map(|k| {
        let is_fast = t.speed[k].min(t.speed[k - 1]) > 0.25 * t.peak;
        is_fast.then(|| (t.velocity[k] * t.velocity[k - 1].conj()).arg())
    })
}

/// Directions of slow motion on the screen, with the angle doubled so that opposites agree.
fn correction_axes(t: &Trace) -> impl Iterator<Item = Vector> {
    let slow = t
        .under_way()
        .filter(|&k| (15.0..300.0).contains(&t.speed[k]));
    slow.map(|k| (t.velocity[k] * t.heading / t.speed[k]).powi(2))
}
