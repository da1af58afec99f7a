//! The features of one minute of input: 49 of the mouse, and the keys' hold and digraph times.

use std::f64::consts::{FRAC_PI_4, TAU};

use mousedyn_watchd::action::{self, Action};
use mousedyn_watchd::keys::{KeyClass, Typed};
use mousedyn_watchd::pointer::{Ending, Stroke};

const SECONDS: f64 = 60.0;
/// With fewer strokes or keys, the signal is absent from the minute.
const LEAST_STROKES: usize = 5;
const LEAST_KEYS: usize = 10;

/// `None` where nothing of the kind happened.
pub type Values = Vec<Option<f64>>;

pub struct Minute {
    pub seconds: f64,
    pub mouse: Option<Values>,
    pub keys: Option<Values>,
}

/// A stroke's speed, and the bins that it falls in.
struct Move {
    speed: f64,
    distance: usize,
    direction: usize,
    duration: usize,
    ending: usize,
    /// As `ending`, with double clicks apart.
    action: usize,
}

/// The last may be short.
pub fn minutes(attempt: &[Action]) -> Vec<Minute> {
    let mut minutes = Vec::new();
    let (mut first, mut seconds) = (0, 0.0);
    for (index, (more, _)) in action::timed(attempt).enumerate() {
        seconds += more;
        if seconds >= SECONDS || index + 1 == attempt.len() {
            let actions = &attempt[first..=index];
            minutes.push(Minute {
                seconds,
                mouse: mouse(action::strokes(actions).map(Move::new).collect()),
                keys: keys(action::typing(actions).collect()),
            });
            (first, seconds) = (index + 1, 0.0);
        }
    }
    minutes.retain(|minute| minute.mouse.is_some() || minute.keys.is_some());
    minutes
}

impl Move {
    fn new(stroke: &Stroke) -> Self {
        let mut path = stroke.approach();
        path.extend(stroke.click.map(|click| click.release));
        let (from, to) = (path[0].at, stroke.end().at);
        let length: f64 = path.windows(2).map(|w| w[0].at.distance(w[1].at)).sum();
        let seconds = stroke.end().time - stroke.start();
        let angle = (to.y - from.y).atan2(to.x - from.x).rem_euclid(TAU);
        let ending = stroke.ending() as usize;
        let is_double = stroke.ending() == Ending::Click && stroke.is_double();
        Self {
            speed: length / seconds.max(0.05),
            // Up to 100 pixels, and then in steps of 150.
            distance: (((length + 50.0) / 150.0) as usize).min(7),
            direction: ((angle / FRAC_PI_4) as usize).min(7),
            duration: ((seconds / 0.3) as usize).min(9),
            ending,
            action: if is_double { 3 } else { ending },
        }
    }
}

fn mouse(moves: Vec<Move>) -> Option<Values> {
    let speeds =
        |bins, bin: fn(&Move) -> usize| means(bins, moves.iter().map(|m| (bin(m), m.speed)));
    let shares = |bins, bin: fn(&Move) -> usize| -> Values {
        let count = |wanted| moves.iter().filter(|m| bin(m) == wanted).count();
        let share = |wanted| Some(count(wanted) as f64 / moves.len() as f64);
        (0..bins).map(share).collect()
    };
    (moves.len() >= LEAST_STROKES).then(|| {
        [
            speeds(8, |m| m.distance),
            speeds(8, |m| m.direction),
            shares(8, |m| m.direction),
            shares(8, |m| m.distance),
            shares(10, |m| m.duration),
            speeds(4, |m| m.action),
            shares(3, |m| m.ending),
        ]
        .concat()
    })
}

/// By class of key: a model that named keys would tell what was typed.
fn keys(typing: Vec<&Typed>) -> Option<Values> {
    let holds = typing
        .iter()
        .map(|t| (t.key.class as usize, t.key.up - t.key.down));
    let digraphs = typing.iter().filter_map(|typed| {
        let (a, b) = (typed.before?, typed.key);
        let pair = a.class as usize * KeyClass::COUNT + b.class as usize;
        let times = [b.down - a.up, b.up - a.down, b.down - a.down, b.up - a.up];
        Some((KeyClass::COUNT + 4 * pair..).zip(times))
    });
    let bins = KeyClass::COUNT + 4 * KeyClass::COUNT * KeyClass::COUNT;
    (typing.len() >= LEAST_KEYS).then(|| means(bins, holds.chain(digraphs.flatten())))
}

fn means(bins: usize, values: impl Iterator<Item = (usize, f64)>) -> Values {
    let mut totals = vec![(0.0, 0.0); bins];
    for (bin, value) in values {
        totals[bin] = (totals[bin].0 + 1.0, totals[bin].1 + value);
    }
    let mean = |(count, sum): (f64, f64)| (count > 0.0).then(|| sum / count);
    totals.into_iter().map(mean).collect()
}

#[cfg(test)]
mod tests {
    use mousedyn_lab::simulate::Person;

    use super::*;

    #[test]
    fn a_minute_has_49_mouse_features_and_may_lack_keys() {
        let minute = minutes(&action::actions(&Person::new(1).work(1, 80))).remove(0);
        let mouse = minute.mouse.unwrap();
        assert_eq!((mouse.len(), minute.keys), (49, None));
        let directions: f64 = mouse[16..24].iter().flatten().sum();
        assert!((directions - 1.0).abs() < 1e-9);
    }
}
