//! What is measured on each look. Where the eyes rest is left out: it shows the calibration.

use super::fixation::Fixation;
use super::look::Look;
use super::saccade::Saccade;
use crate::average::mean;
use crate::movement::Movement;
use crate::pointer::{Vector, log};

/// How many terms describe the jump's size and direction.
pub const GEOMETRY: usize = 6;

pub struct Feature {
    pub name: &'static str,
    measure: fn(&Parts) -> Option<f64>,
}

/// A look as numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// In the order of [`FEATURES`]; `None` where the look lacks what it takes.
    pub features: Vec<Option<f64>>,
    /// Its effects are taken out of the features.
    pub geometry: [f64; GEOMETRY],
}

struct Parts<'a> {
    jump: Saccade,
    rest: Fixation,
    /// Pixels a sample along the jump.
    speeds: Vec<f64>,
    hand: Option<&'a Movement>,
}

const fn feature(name: &'static str, measure: fn(&Parts) -> Option<f64>) -> Feature {
    Feature { name, measure }
}

pub const FEATURES: &[Feature] = &[
    feature("latency", |p| log(p.jump.seconds(0.1)?, 0.02)),
    feature("gain", |p| {
        Some((5.0 * (p.jump.amplitude / p.jump.way).ln()).asinh())
    }),
    feature("peak", |p| log(p.most(|a, b| a + b), 0.0)),
    feature("acceleration", |p| log(p.most(|a, b| b - a), 1.0)),
    feature("braking", |p| log(p.most(|a, b| a - b), 1.0)),
    feature("lead_in", |p| {
        Some((p.jump.after(0.1, -1.0)?.re / 2.0).asinh())
    }),
    feature("rise", |p| p.jump.span(0.1, 0.5)),
    feature("middle", |p| p.jump.span(0.25, 0.75)),
    feature("fall", |p| p.jump.span(0.5, 0.9)),
    feature("tail", |p| p.jump.span(0.75, 0.97)),
    feature("bow", |p| {
        Some((30.0 * p.jump.after(0.5, 0.0)?.im / p.jump.amplitude).asinh())
    }),
    feature("wobble", |p| {
        let bend = |three: &[Vector]| (three[0] + three[2] - three[1] * 2.0).im.abs();
        let course = &p.jump.course[3..p.jump.course.len() - 6];
        log(mean(course.windows(3).map(bend))?, 0.3)
    }),
    // The pupil swings past its goal and back, in a way that is each eye's own.
    feature("overshoot", |p| {
        let farthest = p.jump.course.iter().map(|at| at.re).reduce(f64::max)?;
        log(farthest - p.jump.amplitude, 2.0)
    }),
    feature("rebound", |p| log(p.most(|a, _| -a), 1.0)),
    feature("swing_1", |p| p.swing(1.0)),
    feature("swing_2", |p| p.swing(2.0)),
    feature("swing_3", |p| p.swing(3.0)),
    feature("swing_4", |p| p.swing(4.0)),
    feature("ringing", |p| {
        let steps = p.jump.settling()[1..7].windows(2);
        log(mean(steps.map(|pair| (pair[1] - pair[0]).norm()))?, 0.2)
    }),
    feature("glide", |p| {
        let later = p.rest.track.iter().skip(4).take(4).flatten();
        let along = mean(later.map(|at| ((at - p.jump.landing) / p.jump.heading).re))?;
        Some((along / 3.0).asinh())
    }),
    feature("tremor_x", |p| {
        log(p.rest.over(|[a, b]| (b - a).re.abs())?, 0.05)
    }),
    feature("tremor_y", |p| {
        log(p.rest.over(|[a, b]| (b - a).im.abs())?, 0.05)
    }),
    feature("wander_x", |p| {
        log(p.rest.over(|[a, b, c, d]| (a + b + c + d).re.abs())?, 0.05)
    }),
    feature("wander_y", |p| {
        log(p.rest.over(|[a, b, c, d]| (a + b + c + d).im.abs())?, 0.05)
    }),
    feature("drift_x", |p| p.drift(Vector::ONE)),
    feature("drift_y", |p| p.drift(Vector::I)),
    feature("drift_onward", |p| p.drift(p.jump.heading)),
    feature("dispersion", |p| log(p.rest.dispersion()?, 0.5)),
    feature("corrections", |p| {
        let rate = p.rest.corrections.len() as f64 / p.rest.track.len() as f64;
        Some((80.0 * rate + 0.5).sqrt())
    }),
    feature("correction_delay", |p| {
        log(*p.rest.corrections.first()? as f64, 7.0)
    }),
    feature("correction_peak", |p| log(p.rest.correction()?[0], 0.0)),
    feature("correction_vigour", |p| {
        let [peak, _, straight] = p.rest.correction()?;
        log(peak / (straight + 3.0), 0.0)
    }),
    feature("correction_detour", |p| {
        let [_, length, straight] = p.rest.correction()?;
        log((length + 3.0) / (straight + 3.0), 0.0)
    }),
    feature("lead_at_start", |p| p.lead(0.1)),
    feature("lead_at_arrival", |p| p.lead(0.9)),
];

impl Observation {
    /// Takes the pointer's movement to the same target, if there was one.
    /// `None` unless the look is finite and in order, and shows a whole jump toward the target. A
    /// blink spoils it only if it hides that jump.
    pub fn of(look: &Look, hand: Option<&Movement>) -> Option<Self> {
        let jump = Saccade::of(look)?;
        let size = (jump.amplitude / 350.0).ln();
        let (heading, axis) = (jump.heading, jump.heading * jump.heading);
        let geometry = [size, size * size, heading.re, heading.im, axis.re, axis.im];
        let steps = jump.course.windows(2);
        let parts = Parts {
            speeds: steps.map(|pair| pair[1].re - pair[0].re).collect(),
            rest: Fixation::after(&jump),
            jump,
            hand,
        };
        let measure = |feature: &Feature| (feature.measure)(&parts).filter(|v| v.is_finite());
        Some(Self {
            features: FEATURES.iter().map(measure).collect(),
            geometry,
        })
    }
}

impl Parts<'_> {
    /// The highest that something about two successive speeds gets.
    fn most(&self, of: fn(f64, f64) -> f64) -> f64 {
        let pairs = self.speeds.windows(2);
        pairs.map(|pair| of(pair[0], pair[1])).fold(0.0, f64::max)
    }

    /// How far past their goal the eyes are, this many samples after nine tenths of the jump.
    fn swing(&self, samples: f64) -> Option<f64> {
        Some(((self.jump.after(0.9, samples)?.re - self.jump.amplitude) / 4.0).asinh())
    }

    fn drift(&self, toward: Vector) -> Option<f64> {
        Some((10.0 * self.rest.over(|[step]| (step / toward).re)?).asinh())
    }

    /// How much later than the eyes the hand has covered a share of its way.
    fn lead(&self, share: f64) -> Option<f64> {
        let hand = self.hand?;
        let end = hand.presses.first()?.at;
        let left = (1.0 - share) * hand.path.first()?.at.distance(end);
        let there = hand.approach().find(|s| s.at.distance(end) <= left)?;
        Some(((there.time - self.jump.seconds(share)?) / 0.2).asinh())
    }
}
