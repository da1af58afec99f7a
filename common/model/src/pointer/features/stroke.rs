//! The speed curve: its height, its shape, and how rough it is at three time scales.

use std::ops::Range;

use super::definition::{Feature, Words, feature, log, signed_log};
use super::shift;
use crate::pointer::series::{
    STEP, TINY, Vector, highest, mean, size, sizes, slope, smooth, steps,
};
use crate::pointer::trace::{FAST_SHARE, Trace};

const FAST: Words = ["has a lower top speed", "has a higher top speed"];
const LONG: Words = [
    "makes a shorter, sharper stroke",
    "makes a longer, flatter stroke",
];
const SHARP: Words = [LONG[1], LONG[0]];
const HARD: Words = ["brakes more softly", "brakes harder"];
const ROUGH: Words = ["moves more smoothly", "moves more jerkily"];
const SHAKY: Words = ["keeps a steadier line", "wobbles more from side to side"];
const EARLY: Words = [
    "is fastest late in the movement",
    "is fastest early in the movement",
];
const UNEVEN: Words = ["keeps a more even speed", "changes speed more"];

/// Shares of the way. A top speed further outside it than this counts as at these bounds.
const TOP_PLACES: Range<f64> = -0.2..1.2;
const THIRD_QUARTER: Range<f64> = 0.6..0.85;
/// Seconds of smoothing that blur the surges of one stroke together.
const BROAD: f64 = 0.08;
/// Pixels a second at which the hand corrects.
const SLOW_SPEEDS: Range<f64> = 15.0..250.0;
/// Pixels a second added to the speeds that a ripple is a share of, to steady that of a few samples.
const RIPPLE_PRIOR: f64 = 30.0;
/// Likewise for the squares that a lean is a share of.
const LEAN_PRIOR: f64 = 1e-3;
/// The shift of an acceleration, in top speeds a second.
const PUSH_SHIFT: f64 = 0.1;
/// The shift of the deviation of the speed's logarithm.
const SPREAD_SHIFT: f64 = 0.1;

pub const FEATURES: &[Feature] = &[
    feature("top_speed", FAST, |t| log(t.peak, shift::SPEED)).folded(),
    feature("top_place", [EARLY[1], EARLY[0]], |t| {
        Some((t.place[t.top].re / t.length).clamp(TOP_PLACES.start, TOP_PLACES.end))
    }),
    feature("rise_time", LONG, |t| {
        log(t.time(t.top) - t.time(t.stroke.0), shift::PHASE)
    }),
    feature("fall_time", LONG, |t| {
        log(t.time(t.stroke.1) - t.time(t.top), shift::PHASE)
    }),
    feature("third_quarter", LONG, |t| {
        log(
            t.reach(THIRD_QUARTER.end) - t.reach(THIRD_QUARTER.start),
            shift::STRETCH,
        )
    }),
    feature("time_above_half", LONG, |t| {
        log(t.faster(0.5).count() as f64 * STEP, shift::STRETCH)
    }),
    feature("acceleration", SHARP, |t| {
        log(highest(t.acceleration.iter().copied()) / t.peak, PUSH_SHIFT)
    }),
    feature("braking", HARD, |t| {
        log(
            highest(t.acceleration.iter().map(|a| -a)) / t.peak,
            PUSH_SHIFT,
        )
    }),
    feature("sharpest_stop", HARD, |t| {
        log(highest(steps(log_speed(t)).map(|step| -step)), shift::PACE)
    }),
    feature("jerk", ROUGH, |t| {
        let squares: f64 = slope(&t.acceleration).iter().map(|jerk| jerk * jerk).sum();
        log(squares.sqrt() * STEP / t.peak, shift::SHARE)
    }),
    feature("skew", EARLY, |t| {
        let total: f64 = t.speed.iter().sum();
        let moment = |about: f64, power| -> f64 {
            let term =
                |(sample, speed): (usize, &f64)| speed * (t.time(sample) - about).powi(power);
            t.speed.iter().enumerate().map(term).sum::<f64>() / total
        };
        let middle = moment(0.0, 1);
        signed_log(moment(middle, 3), moment(middle, 2).powf(1.5))
    }),
    feature(
        "mean_log_speed",
        ["spends more time creeping", "keeps moving briskly"],
        |t| Some(mean_log_speed(t)),
    )
    .folded(),
    feature("log_speed_spread", UNEVEN, |t| {
        let middle = mean_log_speed(t);
        log(
            mean(log_speed(t).iter().map(|v| (v - middle).powi(2)), 0.0).sqrt(),
            SPREAD_SHIFT,
        )
    }),
    feature(
        "log_speed_lean",
        [
            "slows more suddenly than it speeds up",
            "speeds up more suddenly than it slows",
        ],
        |t| {
            let squares: f64 = steps(log_speed(t)).map(|step| step * step).sum();
            Some(
                steps(log_speed(t))
                    .map(|step| step * step.abs())
                    .sum::<f64>()
                    / (squares + LEAN_PRIOR),
            )
        },
    ),
    feature("surges", SHARP, |t| {
        let broad = sizes(&slope(&smooth(&t.place, BROAD)));
        let apart: f64 = broad
            .iter()
            .zip(&t.coarse_speed)
            .map(|(a, b)| (a - b).abs())
            .sum();
        log(apart / t.coarse_speed.iter().sum::<f64>(), shift::SHARE)
    }),
    feature("fast_ripple", ROUGH, |t| {
        log(fast_ripple(t).re, shift::SHARE)
    })
    .folded(),
    feature("fast_wobble", SHAKY, |t| {
        log(fast_ripple(t).im, shift::FINE_SHARE)
    }),
    feature("fast_tremor", SHAKY, |t| {
        log(
            ripple(t, &t.fine_velocity, &t.velocity, t.faster(FAST_SHARE)).im,
            shift::FINEST_SHARE,
        )
    }),
    feature("slow_ripple", ROUGH, |t| {
        log(slow_ripple(t).re, shift::SHARE)
    }),
    feature("slow_wobble", SHAKY, |t| {
        log(slow_ripple(t).im, shift::FINE_SHARE)
    }),
];

fn log_speed<'a>(t: &'a Trace) -> &'a [f64] {
    &t.log_speed[t.under_way()]
}

fn mean_log_speed(t: &Trace) -> f64 {
    mean(log_speed(t).iter().copied(), 0.0)
}

fn fast_ripple(t: &Trace) -> Vector {
    ripple(t, &t.velocity, &t.coarse_velocity, t.faster(FAST_SHARE))
}

fn slow_ripple(t: &Trace) -> Vector {
    let slow = t
        .under_way()
        .filter(|&k| SLOW_SPEEDS.contains(&t.coarse_speed[k]));
    ripple(t, &t.velocity, &t.coarse_velocity, slow)
}

/// What smoothing takes from the velocity, along it and across it, as shares of the speed.
fn ripple(
    t: &Trace,
    rough: &[Vector],
    smooth: &[Vector],
    samples: impl Iterator<Item = usize>,
) -> Vector {
    let (mut sum, mut speed) = (Vector::default(), RIPPLE_PRIOR);
    for k in samples {
        let lost = (rough[k] - smooth[k]) * smooth[k].conj() / (size(smooth[k]) + TINY);
        sum += Vector::new(lost.re.abs(), lost.im.abs());
        speed += t.speed[k];
    }
    sum / speed
}
