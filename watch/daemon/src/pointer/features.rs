//! What is measured on a stroke. Only differences of time and of place go in.
//!
//! Lengths, directions, drags and repeated clicks are left out: they follow the task more than
//! the hand. Stored slices name a feature by its place here, so a new one goes last.

use mousedyn_model::average::mean;
use mousedyn_model::movement::{Point, Sample};

use super::stroke::{Click, Ending, Stroke};

pub const COUNT: usize = OF_STROKE.len() + OF_TRAVEL.len();

type Feature<T> = (&'static str, fn(&T) -> Option<f64>);

#[rustfmt::skip]
const OF_STROKE: [Feature<Stroke>; 8] = [
    ("click hold", |s| hold(s).filter(|_| !s.is_double())),
    ("rest before a click", |s| {
        Some((s.click?.press.time - s.path.last()?.time + 0.08).clamp(0.08, 1.0).ln())
    }),
    ("slip during a click", |s| Some(slip(plain_click(s)?).min(2.0).ln_1p())),
    ("rest after a click", |s| {
        let rest = s.start() - after_click(s).filter(|_| !s.is_double())?.time;
        Some((rest + 0.05).clamp(0.05, 2.0).ln())
    }),
    ("first step after a click", |s| {
        Some(s.path.first()?.at.distance(after_click(s)?.at).min(30.0).ln_1p())
    }),
    ("time within 30 pixels of a click", |s| time_within(s, 30.0)),
    ("time within 10 pixels of a click", |s| time_within(s, 10.0)),
    ("time within 3 pixels of a click", |s| time_within(s, 3.0)),
];

#[rustfmt::skip]
const OF_TRAVEL: [Feature<Travel>; 21] = [
    ("stroke time", |t| Some((t.steps.iter().map(|s| s.seconds).sum::<f64>() + 0.1).ln())),
    ("top speed", |t| Some(t.fastest().pace())),
    ("detour", |t| Some((1.01 - size(t.full()?.chord) / t.length).ln())),
    ("usual speed", |t| mean(t.full()?.steps.iter().map(PathStep::pace))),
    ("starting speed", |t| Some(t.full()?.steps[0].pace())),
    ("early speed", |t| Some(t.full()?.steps[1].pace())),
    ("late speed", |t| Some(t.full()?.steps[t.steps.len() - 2].pace())),
    ("landing speed", |t| Some(t.full()?.steps[t.steps.len() - 1].pace())),
    ("time to top speed", |t| Some((t.full()?.fastest().middle + 0.05).ln())),
    ("turning", |t| mean(t.full()?.turns(2.0, f64::MAX).map(|a| a.abs().sqrt()))),
    ("turning when slow", |t| mean(t.full()?.turns(2.0, 15.0).map(|a| a.abs().sqrt()))),
    ("turning when fast", |t| mean(t.full()?.turns(15.0, f64::MAX).map(|a| a.abs().sqrt()))),
    ("clockwise turning", |t| mean(t.full()?.turns(8.0, f64::MAX).map(f64::sin))),
    ("distance from the straight line", |t| Some((t.bow()?.abs() + 0.01).ln())),
    ("bow to the right", |t| Some((4.0 * t.bow()?).tanh())),
    ("overshoot", |t| {
        let beyond = t.places()?.map(|place| place.x).fold(0.0, f64::max) - size(t.chord);
        Some(beyond.clamp(0.0, 30.0).ln_1p())
    }),
    ("number of pushes", |t| {
        let is_peak = |w: &&[PathStep]| w[1].pace() > w[0].pace().max(w[2].pace());
        Some(t.full()?.steps.windows(3).filter(is_peak).count() as f64 / t.steps.len() as f64)
    }),
    ("acceleration", |t| t.full()?.changes().reduce(f64::max)),
    ("braking", |t| t.full()?.changes().map(|change| -change).reduce(f64::max)),
    ("unevenness", |t| mean(t.full()?.changes().map(f64::abs))),
    ("share of the longest step", |t| {
        Some(t.full()?.steps.iter().map(|s| size(s.by)).fold(0.0, f64::max) / t.length)
    }),
];

/// A stroke's approach, as at least one step.
struct Travel {
    steps: Vec<PathStep>,
    length: f64,
    chord: Point,
}

struct PathStep {
    by: Point,
    /// From the travel's start to this step's end.
    reached: Point,
    seconds: f64,
    /// Seconds from the travel's start to this step's middle.
    middle: f64,
}

pub fn name(index: usize) -> &'static str {
    match OF_STROKE.get(index) {
        Some((name, _)) => name,
        None => OF_TRAVEL[index - OF_STROKE.len()].0,
    }
}

/// `None` for each feature that this stroke does not show.
pub fn measure(stroke: &Stroke) -> [Option<f64>; COUNT] {
    let travel = Travel::new(&stroke.approach());
    std::array::from_fn(|index| match OF_STROKE.get(index) {
        Some((_, formula)) => formula(stroke),
        None => OF_TRAVEL[index - OF_STROKE.len()].1(travel.as_ref()?),
    })
    .map(|value| value.filter(|value| value.is_finite()))
}

/// Whether the stroke is long enough to have a shape.
pub fn is_full(stroke: &Stroke) -> bool {
    Travel::new(&stroke.approach()).is_some_and(|travel| travel.full().is_some())
}

impl Travel {
    fn new(path: &[Sample]) -> Option<Self> {
        let first = path.first()?;
        let less = |a: Point, b: Point| Point::new(a.x - b.x, a.y - b.y);
        let step = |pair: &[Sample]| PathStep {
            by: less(pair[1].at, pair[0].at),
            reached: less(pair[1].at, first.at),
            seconds: pair[1].time - pair[0].time,
            middle: (pair[0].time + pair[1].time) / 2.0 - first.time,
        };
        let steps: Vec<_> = path.windows(2).map(step).collect();
        Some(Self {
            length: steps.iter().map(|step| size(step.by)).sum(),
            chord: steps.last()?.reached,
            steps,
        })
    }

    fn full(&self) -> Option<&Self> {
        (self.length >= 20.0 && self.steps.len() >= 3).then_some(self)
    }

    fn fastest(&self) -> &PathStep {
        let by_pace = |a: &&PathStep, b: &&PathStep| a.pace().total_cmp(&b.pace());
        self.steps.iter().max_by(by_pace).unwrap_or(&self.steps[0])
    }

    /// Angles between steps, the shorter of which has a length between these.
    fn turns(&self, least: f64, most: f64) -> impl Iterator<Item = f64> {
        self.steps.windows(2).filter_map(move |pair| {
            let (a, b) = (pair[0].by, pair[1].by);
            let angle = (a.x * b.y - a.y * b.x).atan2(a.x * b.x + a.y * b.y);
            let is_within = (least..most).contains(&size(a).min(size(b)));
            is_within.then_some(angle)
        })
    }

    fn changes(&self) -> impl Iterator<Item = f64> {
        self.steps.windows(2).map(|w| w[1].pace() - w[0].pace())
    }

    /// Each step's end, as a distance along the chord and one to its right.
    fn places(&self) -> Option<impl Iterator<Item = Point>> {
        let reach = Some(size(self.full()?.chord)).filter(|&reach| reach >= 20.0)?;
        let (x, y) = (self.chord.x / reach, self.chord.y / reach);
        let turn = move |at: Point| Point::new(at.x * x + at.y * y, at.y * x - at.x * y);
        Some(self.steps.iter().map(move |step| turn(step.reached)))
    }

    fn bow(&self) -> Option<f64> {
        let sides = self.places()?.map(|place| place.y);
        Some(sides.max_by(|a, b| a.abs().total_cmp(&b.abs()))? / size(self.chord))
    }
}

impl PathStep {
    /// The logarithm of the speed, with a floor for a pointer at rest.
    fn pace(&self) -> f64 {
        (size(self.by) / self.seconds + 10.0).ln()
    }
}

fn plain_click(stroke: &Stroke) -> Option<Click> {
    stroke.click.filter(|_| stroke.ending() == Ending::Click)
}

fn after_click(stroke: &Stroke) -> Option<Sample> {
    let (end, ending) = stroke.after?;
    (ending != Ending::Rest).then_some(end)
}

fn hold(stroke: &Stroke) -> Option<f64> {
    plain_click(stroke).map(|click| (seconds(click).clamp(0.03, 0.2) + 0.02).ln())
}

fn time_within(stroke: &Stroke, pixels: f64) -> Option<f64> {
    let press = stroke.click.filter(|_| is_full(stroke))?.press;
    let approach = stroke.approach();
    let is_near = |sample: &&Sample| sample.at.distance(press.at) <= pixels;
    let entered = approach.iter().rev().take_while(is_near).last()?;
    Some(((press.time - entered.time).max(0.0) + 0.1).ln())
}

fn seconds(click: Click) -> f64 {
    click.release.time - click.press.time
}

fn slip(click: Click) -> f64 {
    click.press.at.distance(click.release.at)
}

fn size(point: Point) -> f64 {
    point.x.hypot(point.y)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pointer::stroke::Cutter;

    /// The same curve and click, as a device of some rate in some corner would report them.
    fn reported(hertz: u32, corner: f64) -> Stroke {
        let place = |time: f64| {
            let share = (1.0 - (time * std::f64::consts::PI).cos()) / 2.0;
            Point::new(corner + 600.0 * share, corner + 200.0 * share * share)
        };
        let mut cutter = Cutter::default();
        for tick in 0..=hertz {
            let time = f64::from(tick) / f64::from(hertz);
            assert!(cutter.moved(time, place(time)).is_none());
        }
        assert!(cutter.pressed(1.2, place(1.0)).is_none());
        cutter.released(1.3, place(1.0)).unwrap()
    }

    #[test]
    fn neither_report_rate_nor_position_reaches_a_feature() {
        let slow = measure(&reported(125, 0.0));
        assert!(slow.iter().flatten().count() > 20);
        for (hertz, corner) in [(1000, 0.0), (8000, 0.0), (125, 900.0)] {
            let other = measure(&reported(hertz, corner));
            for (index, (a, b)) in slow.iter().zip(other).enumerate() {
                let apart = (a.unwrap_or(0.0) - b.unwrap_or(0.0)).abs();
                assert!(apart < 0.02, "{} at {hertz} Hz", name(index));
            }
        }
    }
}
