//! The small swings about a stroke, in the screen's axes. Wrist and fingers swing more easily along
//! some axes than others, each at its own rate, whatever the target's direction.

use super::definition::{Feature, Words, feature};
use crate::pointer::series::{Vector, lag, lean, slope};
use crate::pointer::trace::Trace;

const QUICK: Words = ["has a quicker tremor", "has a slower tremor"];
const SPIN: Words = ["swings more anticlockwise", "swings more clockwise"];
const LEVEL: Words = ["swings more up and down", "swings more from side to side"];
const SLANT: Words = [
    "swings more along the rising diagonal",
    "swings more along the falling diagonal",
];
const RIGHT: Words = ["jolts more to the left", "jolts more to the right"];
const DOWN: Words = ["jolts more upward", "jolts more downward"];

/// Half a swing later the swings are opposite, and so is the meaning.
const fn opposite([less, more]: Words) -> Words {
    [more, less]
}

pub const FEATURES: &[Feature] = &[
    feature("swing_echo_20_ms", QUICK, |t| Some(echo(&t.swings, 20).re)),
    feature("swing_echo_40_ms", QUICK, |t| Some(echo(&t.swings, 40).re)),
    feature("swing_echo_70_ms", opposite(QUICK), |t| {
        Some(echo(&t.swings, 70).re)
    }),
    feature("swing_spin_20_ms", SPIN, |t| Some(echo(&t.swings, 20).im)),
    feature("swing_spin_70_ms", SPIN, |t| Some(echo(&t.swings, 70).im)),
    feature("swing_level", LEVEL, |t| Some(axis(&t.swings, 0).re)),
    feature("swing_level_40_ms", opposite(LEVEL), |t| {
        Some(axis(&t.swings, 40).re)
    }),
    feature("swing_level_70_ms", opposite(LEVEL), |t| {
        Some(axis(&t.swings, 70).re)
    }),
    feature("swing_slant", SLANT, |t| Some(axis(&t.swings, 0).im)),
    feature("swing_slant_40_ms", opposite(SLANT), |t| {
        Some(axis(&t.swings, 40).im)
    }),
    feature("swing_slant_70_ms", opposite(SLANT), |t| {
        Some(axis(&t.swings, 70).im)
    }),
    feature("slow_swing_echo_40_ms", QUICK, |t| {
        Some(echo(&t.slow_swings, 40).re)
    }),
    feature("slow_swing_echo_70_ms", opposite(QUICK), |t| {
        Some(echo(&t.slow_swings, 70).re)
    }),
    feature("slow_swing_spin_20_ms", SPIN, |t| {
        Some(echo(&t.slow_swings, 20).im)
    }),
    feature("slow_swing_spin_70_ms", SPIN, |t| {
        Some(echo(&t.slow_swings, 70).im)
    }),
    feature("slow_swing_level", LEVEL, |t| {
        Some(axis(&t.slow_swings, 0).re)
    }),
    feature("slow_swing_level_40_ms", opposite(LEVEL), |t| {
        Some(axis(&t.slow_swings, 40).re)
    }),
    feature("slow_swing_level_70_ms", opposite(LEVEL), |t| {
        Some(axis(&t.slow_swings, 70).re)
    }),
    feature("slow_swing_slant", SLANT, |t| {
        Some(axis(&t.slow_swings, 0).im)
    }),
    feature("slow_swing_slant_40_ms", opposite(SLANT), |t| {
        Some(axis(&t.slow_swings, 40).im)
    }),
    feature("slow_swing_slant_70_ms", opposite(SLANT), |t| {
        Some(axis(&t.slow_swings, 70).im)
    }),
    feature("swing_lean_right", RIGHT, |t| {
        Some(lean(t.swings.iter().map(|v| v.re)))
    }),
    feature("swing_lean_down", DOWN, |t| {
        Some(lean(t.swings.iter().map(|v| v.im)))
    }),
    feature("jolt_lean_right", RIGHT, |t| {
        Some(lean(jolts(t).map(|v| v.re)))
    }),
    feature("jolt_lean_down", DOWN, |t| {
        Some(lean(jolts(t).map(|v| v.im)))
    }),
];

/// How alike the swings are to those so much later. The imaginary part tells which way they
/// have turned.
fn echo(swings: &[Vector], milliseconds: u32) -> Vector {
    let pairs = swings.iter().zip(swings.iter().skip(lag(milliseconds)));
    pairs.map(|(first, later)| first.conj() * later).sum()
}

/// The axis along which the swings are alike, with its angle doubled so that opposites agree.
fn axis(swings: &[Vector], milliseconds: u32) -> Vector {
    let pairs = swings.iter().zip(swings.iter().skip(lag(milliseconds)));
    pairs.map(|(first, later)| first * later).sum()
}

fn jolts(t: &Trace) -> impl Iterator<Item = Vector> {
    slope(&t.swings).into_iter()
}
