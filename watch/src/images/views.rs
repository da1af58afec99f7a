//! A piece of trajectory as three small pictures: its speed, its clicks and its pauses.

use mousedyn_model::movement::{Point, Sample};
use mousedyn_watchd::action::{self, Action};
use mousedyn_watchd::pointer::Stroke;

pub const SIDE: usize = 32;
pub const NAMES: [&str; 3] = ["speed", "clicks", "pauses"];
/// Samples in a piece: about five seconds of motion.
pub const PIECE: usize = 48;

const BORDER: f64 = 2.0;
/// A piece that spans fewer pixels is not blown up any further.
const LEAST_SPAN: f64 = 100.0;
/// Seconds without a sample that make a pause: more than one tick.
const PAUSE: f64 = 0.2;

/// One picture after another, row by row. Ink is from 0 to 1.
pub struct Views(pub Vec<f32>);

#[derive(Clone, Copy)]
struct Mark {
    sample: Sample,
    /// How long the button was down, if it went down here.
    hold: Option<f64>,
}

/// Pieces that are not yet drawn, since a piece's views take far more room than its samples.
#[derive(Default)]
pub struct Pieces {
    marks: Vec<Mark>,
    starts: Vec<usize>,
}

impl Pieces {
    /// A piece starts at every `step`th sample of an attempt.
    pub fn cut(attempts: &[impl AsRef<[Action]>], step: usize) -> Self {
        let mut pieces = Self::default();
        for attempt in attempts {
            let first = pieces.marks.len();
            pieces
                .marks
                .extend(action::strokes(attempt.as_ref()).flat_map(marks));
            let end = pieces.marks.len().saturating_sub(PIECE - 1);
            pieces.starts.extend((first..end).step_by(step));
        }
        pieces
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn draw(&self, index: usize) -> Views {
        Views::new(&self.marks[self.starts[index]..][..PIECE])
    }
}

/// The views of pieces that do not overlap: in order, and evenly thinned out if there are too many.
pub fn pieces(attempts: &[impl AsRef<[Action]>], most: usize) -> Vec<Views> {
    let all = Pieces::cut(attempts, PIECE);
    let indices = (0..all.count()).step_by(all.count().div_ceil(most).max(1));
    indices.map(|index| all.draw(index)).collect()
}

fn marks(stroke: &Stroke) -> Vec<Mark> {
    let plain = |sample| Mark { sample, hold: None };
    let mut marks: Vec<_> = stroke.path.iter().copied().map(plain).collect();
    if let Some(click) = stroke.click {
        let (sample, hold) = (click.press, Some(click.release.time - click.press.time));
        marks.extend([Mark { sample, hold }, plain(click.release)]);
    }
    marks
}

impl Views {
    /// The piece is scaled to fill the picture, so its place on the screen does not show.
    fn new(marks: &[Mark]) -> Self {
        let range = |axis: fn(Point) -> f64| {
            let values = marks.iter().map(|mark| axis(mark.sample.at));
            let (low, high) = values.fold((f64::MAX, f64::MIN), |(a, b), v| (a.min(v), b.max(v)));
            ((low + high) / 2.0, high - low)
        };
        let (x, y) = (range(|at| at.x), range(|at| at.y));
        let middle = (SIDE - 1) as f64 / 2.0;
        let scale = 2.0 * (middle - BORDER) / x.1.max(y.1).max(LEAST_SPAN);
        let place =
            |at: Point| Point::new(middle + (at.x - x.0) * scale, middle + (at.y - y.0) * scale);
        let mut views = Self(vec![0.0; NAMES.len() * SIDE * SIDE]);
        for pair in marks.windows(2) {
            let (from, to) = (pair[0].sample, pair[1].sample);
            let seconds = to.time - from.time;
            let speed = from.at.distance(to.at) / seconds.max(0.05);
            views.line(
                place(from.at),
                place(to.at),
                0.1 + (speed / 30.0).ln_1p() / 6.0,
            );
            if let Some(hold) = pair[0].hold {
                views.cross(place(from.at), 0.1 + hold / 0.25);
            } else if seconds > PAUSE {
                views.disc(place(from.at), 1.0 + (seconds / PAUSE).ln().min(3.0));
            }
        }
        views
    }

    fn line(&mut self, from: Point, to: Point, ink: f64) {
        let steps = (2.0 * from.distance(to)).ceil().max(1.0);
        for step in 0..=steps as u32 {
            let along = |a: f64, b: f64| a + (b - a) * f64::from(step) / steps;
            self.mark(0, along(from.x, to.x), along(from.y, to.y), |old| {
                old.max(ink)
            });
        }
    }

    fn cross(&mut self, at: Point, ink: f64) {
        for (x, y) in [
            (0.0, 0.0),
            (1.0, 1.0),
            (1.0, -1.0),
            (-1.0, 1.0),
            (-1.0, -1.0),
        ] {
            self.mark(1, at.x + x, at.y + y, |_| ink);
        }
    }

    fn disc(&mut self, at: Point, radius: f64) {
        let offsets = || (-4..=4).map(f64::from);
        for (x, y) in offsets().flat_map(|x| offsets().map(move |y| (x, y))) {
            if x.hypot(y) <= radius {
                self.mark(2, at.x + x, at.y + y, |old| old + 0.25);
            }
        }
    }

    fn mark(&mut self, view: usize, x: f64, y: f64, ink: impl Fn(f64) -> f64) {
        let (x, y) = (x.round(), y.round());
        if [x, y].iter().all(|v| (0.0..SIDE as f64).contains(v)) {
            let pixel = &mut self.0[(view * SIDE + y as usize) * SIDE + x as usize];
            *pixel = ink(f64::from(*pixel)).min(1.0) as f32;
        }
    }
}

#[cfg(test)]
mod tests {
    use mousedyn_lab::simulate::Person;

    use super::*;

    #[test]
    fn pieces_stay_within_their_attempt_and_are_thinned_evenly() {
        let work = |sitting| action::actions(&Person::new(1).work(sitting, 40));
        let inks = |attempts: &[Vec<Action>], most| -> Vec<_> {
            pieces(attempts, most).into_iter().map(|v| v.0).collect()
        };
        let attempts = [work(1), Vec::new(), work(2)];
        let all = inks(&attempts, 99);
        assert!(all.len() > 4);
        assert_eq!(all, [inks(&[work(1)], 99), inks(&[work(2)], 99)].concat());
        let halved: Vec<_> = all.iter().step_by(2).cloned().collect();
        assert_eq!(inks(&attempts, halved.len()), halved);
    }
}
