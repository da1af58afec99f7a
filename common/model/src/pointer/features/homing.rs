//! From the first stroke's end to the press, where people on one device differ most.

use std::ops::Range;

use super::definition::{DIRECTION_ZEROS, Feature, Words, feature, log};
use super::shift;
use crate::pointer::series::{STEP, TINY, Vector, highest, lag, mean, size};
use crate::pointer::trace::{Trace, vector};

const LINGERS: Words = [
    "clicks sooner after arriving",
    "lingers longer before clicking",
];
const MOVING: Words = [
    "is at rest earlier before the click",
    "is still moving just before the click",
];
const HALTS: Words = ["halts less on the way", "halts and creeps more on the way"];
const BRISK: Words = ["corrects more slowly", "corrects more briskly"];
const AHEAD: Words = [
    "comes back to the target from beyond",
    "comes at the target from the near side",
];
const RIGHTWARD: Words = [
    "comes in more from the right",
    "comes in more from the left",
];
const DOWNWARD: Words = ["comes in more from below", "comes in more from above"];

// Radii about the press, in pixels.
const SAME_PIXEL: f64 = 0.5;
const TWO_PIXELS: f64 = 2.5;

// In pixels a second.
const HALTED: Range<f64> = 0.0..8.0;
const CREEPING: Range<f64> = 8.0..40.0;
/// Speeds at which the direction of creeping is taken.
const DRIFTING: Range<f64> = 10.0..100.0;
const CORRECTING: f64 = 20.0;
/// A lower peak of speed is no push.
const WEAKEST_PUSH: f64 = 25.0;

/// Milliseconds before the rest in which the last speed is looked for.
const LAST: u32 = 120;
/// Pixels added to the corrections' path, so that a single count is no burst.
const BURST_PRIOR: f64 = 3.0;
/// The shift of the speed that corrections gain for each pixel.
const BURST_SHIFT: f64 = 0.3;
/// The shift of the aim's error, in target widths.
const AIM_SHIFT: f64 = 0.1;

pub const FEATURES: &[Feature] = &[
    feature("time_within_40_px", LINGERS, |t| {
        log(within(t, 40.0), shift::WAIT)
    }),
    feature("time_within_20_px", LINGERS, |t| {
        log(within(t, 20.0), shift::WAIT)
    })
    .folded(),
    feature("time_within_10_px", LINGERS, |t| {
        log(within(t, 10.0), shift::WAIT)
    }),
    feature("time_within_5_px", LINGERS, |t| {
        log(within(t, 5.0), shift::WAIT)
    })
    .folded(),
    feature("time_within_2_px", LINGERS, |t| {
        log(within(t, TWO_PIXELS), shift::WAIT)
    }),
    feature("time_at_rest", LINGERS, |t| {
        log(within(t, SAME_PIXEL), shift::PHASE)
    })
    .folded(),
    feature("last_2_px", HALTS, |t| {
        log(t.settle(SAME_PIXEL) - t.settle(TWO_PIXELS), shift::STRETCH)
    }),
    feature("left_50_ms_before", MOVING, |t| left(t, 0.05)),
    feature("left_100_ms_before", MOVING, |t| left(t, 0.1)),
    feature("left_200_ms_before", MOVING, |t| left(t, 0.2)).folded(),
    feature("left_450_ms_before", MOVING, |t| left(t, 0.45)),
    feature("speed_200_ms_before", MOVING, |t| {
        log(t.at(&t.speed, t.seconds - 0.2), shift::SPEED)
    }),
    feature("time_halted", HALTS, |t| {
        log(time_at(t, HALTED), shift::WAIT)
    }),
    feature("time_creeping", HALTS, |t| {
        log(time_at(t, CREEPING), shift::WAIT)
    }),
    feature("last_speed", BRISK, |t| {
        log(
            highest(
                t.speed
                    .iter()
                    .take(t.rest + 1)
                    .skip(t.rest.saturating_sub(lag(LAST)))
                    .copied(),
            ),
            shift::SPEED,
        )
    }),
    feature("time_to_second_push", [BRISK[1], BRISK[0]], |t| {
        let is_peak = |three: &[f64]| three[1] > three[0].max(WEAKEST_PUSH) && three[1] >= three[2];
        let peak = t.speed[t.top..].windows(3).position(is_peak);
        let time = peak.map_or(t.seconds, |before| t.time(t.top + before + 1));
        log(time - t.time(t.top), shift::PHASE)
    }),
    feature("correction_speed", BRISK, |t| {
        let moving = t.speed[t.stroke.1 + 1..]
            .iter()
            .filter(|&&speed| speed > CORRECTING);
        log(mean(moving.copied(), 0.0), shift::SLOW_SPEED)
    }),
    feature(
        "correction_bursts",
        [
            "corrects in fewer, longer strokes",
            "corrects in short bursts",
        ],
        |t| {
            let gained: f64 = t.acceleration[t.stroke.1..]
                .iter()
                .map(|a| a.max(0.0))
                .sum();
            log(
                gained / (t.speed[t.stroke.1..].iter().sum::<f64>() + BURST_PRIOR / STEP),
                BURST_SHIFT,
            )
        },
    ),
    feature("entry_30_px_ahead", AHEAD, |t| Some(entry(t, 30.0).re)),
    feature("entry_30_px_right", RIGHTWARD, |t| {
        Some((entry(t, 30.0) * t.heading).re)
    }),
    feature("entry_30_px_down", DOWNWARD, |t| {
        Some((entry(t, 30.0) * t.heading).im)
    }),
    feature("entry_8_px_ahead", AHEAD, |t| Some(entry(t, 8.0).re)),
    feature("entry_8_px_right", RIGHTWARD, |t| {
        Some((entry(t, 8.0) * t.heading).re)
    }),
    feature("entry_8_px_down", DOWNWARD, |t| {
        Some((entry(t, 8.0) * t.heading).im)
    }),
    feature(
        "creep_right",
        ["creeps more to the left", "creeps more to the right"],
        |t| Some(mean(creeping(t).map(|way| way.re), DIRECTION_ZEROS)),
    ),
    feature(
        "creep_down",
        ["creeps more upward", "creeps more downward"],
        |t| Some(mean(creeping(t).map(|way| way.im), DIRECTION_ZEROS)),
    ),
    feature(
        "aim_right",
        [
            "clicks further left in the target",
            "clicks further right in the target",
        ],
        |t| Some(aim(t)?.re.clamp(-1.0, 1.0)),
    ),
    feature(
        "aim_down",
        ["clicks higher in the target", "clicks lower in the target"],
        |t| Some(aim(t)?.im.clamp(-1.0, 1.0)),
    ),
    feature(
        "aim_error",
        ["clicks nearer the centre", "clicks further from the centre"],
        |t| log(size(aim(t)?), AIM_SHIFT),
    ),
    feature("time_on_target", LINGERS, |t| {
        let outside = on_target(t)?.rposition(|is_on| !is_on).unwrap_or(0);
        log(t.seconds - t.time(outside), shift::GLANCE)
    })
    .folded(),
    feature("time_since_first_touch", LINGERS, |t| {
        let first = on_target(t)?.position(|is_on| is_on);
        log(
            first.map_or(0.0, |first| t.seconds - t.time(first)),
            shift::GLANCE,
        )
    }),
];

fn within(t: &Trace, radius: f64) -> f64 {
    t.seconds - t.settle(radius)
}

fn left(t: &Trace, seconds_before: f64) -> Option<f64> {
    log(t.at(&t.left, t.seconds - seconds_before), shift::LEFT)
}

/// Seconds at these speeds, between setting off and coming to rest.
fn time_at(t: &Trace, speeds: Range<f64>) -> f64 {
    let on_the_way = t.speed.iter().take(t.rest + 1).skip(t.onset);
    on_the_way.filter(|speed| speeds.contains(speed)).count() as f64 * STEP
}

/// The direction in which the last `radius` pixels were covered.
fn entry(t: &Trace, radius: f64) -> Vector {
    let way = t.length - t.at(&t.place, t.settle(radius));
    way / (size(way) + TINY)
}

/// The directions of slow motion on the screen.
fn creeping(t: &Trace) -> impl Iterator<Item = Vector> {
    let slow = (0..t.speed.len()).filter(|&k| DRIFTING.contains(&t.speed[k]));
    slow.map(|k| t.velocity[k] * t.heading / t.speed[k])
}

/// From the target's centre to the press, in target widths.
fn aim(t: &Trace) -> Option<Vector> {
    Some((vector(t.movement.presses.first()?.at) - vector(t.movement.target?)) / t.movement.width?)
}

/// For each sample, whether it lies in the circle that fits the target.
fn on_target(t: &Trace) -> Option<impl DoubleEndedIterator<Item = bool> + ExactSizeIterator> {
    let width = t.movement.width?;
    let centre = t.length - aim(t)? * width * t.heading.conj();
    Some(
        t.place
            .iter()
            .map(move |at| size(at - centre) <= width / 2.0),
    )
}
