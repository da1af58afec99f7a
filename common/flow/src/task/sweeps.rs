//! Sets a pointer's speed so that an easy sweep crosses the field, whatever its resolution.

use mousedyn_model::device::{Kind, Speed};
use mousedyn_model::task::FIELD;

use super::hand::Hand;
use super::stage::{Stage, Stop};
use crate::screen::{Progress, Screen};
use crate::seat::{Event, Key};

/// Pixels at the usual speed. Less is a tremble.
const SHORTEST_SWEEP: f64 = 60.0;

/// Side-to-side motion, cut where it turns.
#[derive(Default)]
struct Sweeps {
    lengths: Vec<f64>,
    /// From the last turn, now and at the furthest.
    now: f64,
    furthest: f64,
}

/// Gives the speed that fits. `None` for a tablet, and if Enter is pressed instead.
pub fn measure(
    stage: &mut Stage<'_>,
    hand: &Hand,
    of: usize,
    screen: fn(Kind, Progress) -> Screen,
) -> Result<Option<Speed>, Stop> {
    let (kind, mut sweeps) = (hand.device.kind, Sweeps::default());
    if kind == Kind::Tablet {
        return Ok(None);
    }
    let mut hand = hand.clone();
    hand.speed = kind.usual_speed();
    while sweeps.lengths.len() < of {
        let done = sweeps.lengths.len();
        match hand.next(stage, &screen(kind, Progress { done, of }), None)? {
            Some(Event::Pointer(report)) => sweeps.add(hand.sideways(stage, report)),
            Some(Event::Key(Key::Enter)) => return Ok(None),
            _ => {}
        }
    }
    sweeps.lengths.sort_by(f64::total_cmp);
    Ok(Some(hand.speed.times(FIELD.x / sweeps.lengths[of / 2])))
}

impl Sweeps {
    fn add(&mut self, by: f64) {
        self.now += by;
        let length = self.furthest.abs();
        let back = (self.furthest - self.now) * self.furthest.signum();
        if length >= SHORTEST_SWEEP && back > length / 4.0 {
            self.lengths.push(length);
            self.now -= self.furthest;
            self.furthest = self.now;
        } else if self.now.abs() > length {
            self.furthest = self.now;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sweeps_are_measured_alike_at_any_resolution_and_through_a_tremble() {
        for length in [200.0, 1280.0, 9000.0] {
            let mut sweeps = Sweeps::default();
            for direction in [-1.0, 1.0, -1.0, 1.0] {
                for step in [0.3, -0.02, 0.22, 0.5] {
                    sweeps.add(direction * step * length);
                }
            }
            assert_eq!(sweeps.lengths.len(), 3);
            assert!(
                sweeps
                    .lengths
                    .iter()
                    .all(|found| (found - length).abs() < 1e-6)
            );
        }
    }
}
