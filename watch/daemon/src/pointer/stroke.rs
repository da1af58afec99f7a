//! Cuts a pointer's reports into strokes, at one pace whatever the device's report rate.

use std::mem;

use mousedyn_model::movement::{Point, Sample};

/// Seconds between the samples that are kept. Remote desktops report no faster.
pub const TICK: f64 = 0.109;
/// Reports further apart than this are not joined by a line, and may be a little early.
const SPARSE: f64 = 0.05;
const EARLY: f64 = 0.02;
/// Slow devices send their position along with a click. That says nothing of the hand.
const WITH_CLICK: f64 = 0.017;
/// Seconds of rest that end a stroke, and that part a stroke from the click after it.
const REST: f64 = 0.5;
const REST_BEFORE_CLICK: f64 = 2.0;
/// A button that is down for longer has lost its release.
const LONGEST_HOLD: f64 = 10.0;
const MOST_SAMPLES: usize = 200;
/// Pixels between press and release that make a drag.
const DRAG: f64 = 10.0;

/// A motion, a click, or a motion and the click that ended it.
#[derive(Clone, Debug)]
pub struct Stroke {
    /// Empty only if there is a click.
    pub path: Vec<Sample>,
    pub click: Option<Click>,
    /// Where, when and how the stroke before this one ended.
    pub after: Option<(Sample, Ending)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Click {
    pub press: Sample,
    pub release: Sample,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Rest,
    Click,
    Drag,
}

/// Takes one device's reports, in the order of their times.
#[derive(Default)]
pub struct Cutter {
    path: Vec<Sample>,
    press: Option<Sample>,
    after: Option<(Sample, Ending)>,
    /// The latest report, and the time of the latest sample or click.
    report: Option<Sample>,
    taken: Option<f64>,
}

impl Stroke {
    pub fn start(&self) -> f64 {
        let first = self.path.first().copied();
        let first = first.or(self.click.map(|click| click.press));
        first.map_or(0.0, |sample| sample.time)
    }

    pub fn end(&self) -> Sample {
        let release = self.click.map(|click| click.release);
        let end = release.or(self.path.last().copied());
        end.expect("a stroke has a path or a click")
    }

    pub fn ending(&self) -> Ending {
        match self.click {
            None => Ending::Rest,
            Some(click) if click.press.at.distance(click.release.at) > DRAG => Ending::Drag,
            Some(_) => Ending::Click,
        }
    }

    /// Whether its click is the second of a double click.
    pub fn is_double(&self) -> bool {
        let (Some(Click { press, .. }), Some((end, Ending::Click))) = (self.click, self.after)
        else {
            return false;
        };
        press.at.distance(end.at) < 5.0 && press.time - end.time < 0.4
    }

    /// The path, and the last bit of the way to the press.
    pub fn approach(&self) -> Vec<Sample> {
        let mut path = self.path.clone();
        if let (Some(last), Some(Click { press, .. })) = (self.path.last(), self.click)
            && last.at != press.at
        {
            let time = last.time + (press.time - last.time).clamp(SPARSE, TICK);
            path.push(Sample { time, at: press.at });
        }
        path
    }
}

impl Cutter {
    pub fn moved(&mut self, time: f64, at: Point) -> Option<Stroke> {
        let report = Sample { time, at };
        let before = self.report.replace(report);
        if self.press.is_some_and(|p| time - p.time <= LONGEST_HOLD) {
            return None;
        }
        self.press = None;
        if let Some(last) = self.path.last_mut().filter(|last| last.time == time) {
            last.at = at;
            return None;
        }
        let sample = self.sample(before, report)?;
        self.taken = Some(sample.time);
        let has_ended = self.has_rested(time, REST) || self.path.len() == MOST_SAMPLES;
        let ended = has_ended.then(|| self.cut(None));
        self.path.push(sample);
        ended
    }

    pub fn pressed(&mut self, time: f64, at: Point) -> Option<Stroke> {
        self.path.pop_if(|last| time - last.time < WITH_CLICK);
        self.press = Some(Sample { time, at });
        self.has_rested(time, REST_BEFORE_CLICK)
            .then(|| self.cut(None))
    }

    pub fn released(&mut self, time: f64, at: Point) -> Option<Stroke> {
        let (press, release) = (self.press.take()?, Sample { time, at });
        (self.report, self.taken) = (Some(release), Some(time));
        Some(self.cut(Some(Click { press, release })))
    }

    /// Where the pointer was at the next tick, once that is known.
    fn sample(&self, before: Option<Sample>, report: Sample) -> Option<Sample> {
        let (Some(before), Some(taken)) = (before, self.taken) else {
            return Some(report);
        };
        let (due, gap) = (taken + TICK, report.time - before.time);
        if gap >= SPARSE || before.time >= due {
            return (report.time >= due - EARLY).then_some(report);
        }
        (report.time >= due).then(|| {
            let between = |from: f64, to: f64| from + (to - from) * (due - before.time) / gap;
            let (from, to) = (before.at, report.at);
            Sample {
                time: due,
                at: Point::new(between(from.x, to.x), between(from.y, to.y)),
            }
        })
    }

    fn has_rested(&self, now: f64, seconds: f64) -> bool {
        self.path.last().is_some_and(|s| now - s.time > seconds)
    }

    fn cut(&mut self, click: Option<Click>) -> Stroke {
        let stroke = Stroke {
            // Copied to its exact size, since a recording may have millions of short strokes.
            path: mem::take(&mut self.path).as_slice().into(),
            click,
            after: self.after,
        };
        self.after = Some((stroke.end(), stroke.ending()));
        stroke
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rest_ends_a_stroke_and_a_stray_release_does_not() {
        let mut cutter = Cutter::default();
        cutter.moved(0.0, Point::new(0.0, 0.0));
        cutter.moved(0.2, Point::new(9.0, 0.0));
        assert!(cutter.released(0.3, Point::new(9.0, 0.0)).is_none());
        let stroke = cutter.moved(5.0, Point::new(10.0, 0.0)).unwrap();
        assert_eq!((stroke.path.len(), stroke.ending()), (2, Ending::Rest));
    }
}
