//! Tells a pointer that is used on purpose from one that drifts or is nudged.

use std::collections::{BTreeMap, VecDeque};

use mousedyn_model::movement::Point;
use mousedyn_model::task::FIELD;

use crate::seat::{Report, Signal};

/// Pixels, at the usual speed, by which the travel in one [`SPAN`] must differ from that in the one
/// before. A drift travels alike in both, however fast it is.
const DELIBERATE: f64 = 150.0;
/// In seconds.
const SPAN: f64 = 0.6;

pub(crate) struct Picker {
    began: f64,
    trails: BTreeMap<u32, Trail>,
}

#[derive(Default)]
struct Trail {
    /// Where the device was before the oldest of `places`.
    earlier: Point,
    places: VecDeque<(f64, Point)>,
    pressed: Option<f64>,
}

impl Picker {
    /// Reports from before `began` count for nothing.
    pub fn new(began: f64) -> Self {
        let trails = BTreeMap::new();
        Self { began, trails }
    }

    /// Whether this report completes a brisk move or a click.
    pub fn feed(&mut self, report: Report) -> bool {
        if report.time < self.began {
            return false;
        }
        let span = SPAN.min((report.time - self.began) / 2.0);
        let trail = self.trails.entry(report.device).or_default();
        match report.signal {
            Signal::Motion(by) => {
                let gain = report.kind.usual_speed().pixels_per_unit();
                let from = trail.before(f64::INFINITY);
                let to = Point::new(from.x + by.x * gain, from.y + by.y * gain);
                trail.go(report.time, to, span)
            }
            Signal::Place(share) => {
                let to = Point::new(share.x * FIELD.x, share.y * FIELD.y);
                // A tablet's first place tells only where it was.
                if trail.places.is_empty() {
                    trail.earlier = to;
                }
                trail.go(report.time, to, span)
            }
            Signal::Button { is_down: true } | Signal::Tap { is_down: true } => {
                trail.pressed = Some(report.time);
                false
            }
            // A button that two pointers share does not say which is in hand.
            Signal::Button { is_down: false } | Signal::Tap { is_down: false } => {
                let pressed = trail.pressed;
                let alike = self.trails.values().filter(|one| one.pressed == pressed);
                pressed.is_some() && alike.count() == 1
            }
            _ => false,
        }
    }
}

impl Trail {
    fn go(&mut self, time: f64, to: Point, span: f64) -> bool {
        self.places.push_back((time, to));
        while let Some(&(oldest, place)) = self.places.front()
            && oldest < time - 2.0 * SPAN
        {
            self.earlier = place;
            self.places.pop_front();
        }
        let (first, second) = (self.before(time - 2.0 * span), self.before(time - span));
        let steady = Point::new(2.0 * second.x - first.x, 2.0 * second.y - first.y);
        to.distance(steady) >= DELIBERATE
    }

    fn before(&self, time: f64) -> Point {
        let passed = self.places.partition_point(|(at, _)| *at < time);
        let last = passed.checked_sub(1);
        last.map_or(self.earlier, |last| self.places[last].1)
    }
}

#[cfg(test)]
mod tests {
    use mousedyn_model::device::Kind;

    use super::*;

    fn report(device: u32, time: f64, signal: Signal) -> Report {
        Report {
            device,
            kind: Kind::Mouse,
            time,
            signal,
        }
    }

    /// Takes the counts a second at each moment of half a minute.
    fn is_picked(speed: impl Fn(f64) -> f64) -> bool {
        let mut picker = Picker::new(0.0);
        (1..3000).map(|tick| f64::from(tick) / 100.0).any(|time| {
            let by = Point::new(speed(time) / 100.0, 0.0);
            picker.feed(report(1, time, Signal::Motion(by)))
        })
    }

    #[test]
    fn no_drift_or_tremble_is_picked_and_a_brisk_move_is_even_on_top_of_one() {
        for drift in [0.0, 5.0, 80.0, 400.0, 3000.0] {
            assert!(!is_picked(|_| drift), "{drift}");
            assert!(!is_picked(|time| drift + 900.0 * (time * 60.0).sin()));
            let brisk = |time| {
                if (3.0..3.4).contains(&time) {
                    500.0
                } else {
                    0.0
                }
            };
            assert!(is_picked(|time| drift + brisk(time)));
        }
        assert!(!is_picked(|time| if time > 5.0 { 200.0 } else { 0.0 }));
    }

    #[test]
    fn a_click_picks_unless_two_pointers_share_it() {
        let mut picker = Picker::new(0.0);
        let mut button =
            |device, time, is_down| picker.feed(report(device, time, Signal::Button { is_down }));
        assert!(!button(1, 0.5, false));
        assert!(!button(1, 1.0, true) && !button(2, 1.0, true));
        assert!(!button(1, 1.1, false) && !button(2, 1.1, false));
        assert!(!button(2, 2.0, true) && button(2, 2.1, false));
    }
}
