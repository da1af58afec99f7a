//! Before any round: which device, and how fast its pointer should go.

use mousedyn_model::device::Kind;
use mousedyn_model::task::FIELD;

use crate::screen::{Part, Progress, Screen, Trouble};
use crate::seat::{Event, Key};
use crate::task::hand::{Hand, Moves, Picker};
use crate::task::stage::{Stage, Stop};

const SWEEPS: usize = 6;
const PRACTICE: usize = 8;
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

/// Shows a screen until a device, of the given kind if any, has been moved.
pub fn pick(
    stage: &mut Stage<'_>,
    screen: &Screen,
    kind: Option<Kind>,
    until: Option<f64>,
) -> Result<Hand, Stop> {
    let mut picker = Picker::default();
    loop {
        match stage.next(screen, until)? {
            Some(Event::Pointer(report)) if kind.is_none_or(|kind| kind == report.kind) => {
                if let Some(hand) = picker.feed(report, report.kind.usual_speed()) {
                    return Ok(hand);
                }
            }
            None => return Err(Trouble::Still(vec![kind.unwrap_or(Kind::Mouse)]).into()),
            Some(_) => {}
        }
    }
}

/// Sets the speed so that an easy sweep crosses the field, whatever the device's resolution.
pub fn warm_up(stage: &mut Stage<'_>, hand: &mut Hand) -> Result<(), Stop> {
    if hand.kind != Kind::Tablet {
        measure(stage, hand)?;
    }
    stage.pause(&Screen::Practice(hand.kind))?;
    Moves::new(stage, hand, Part::Practice).take(stage, hand, PRACTICE)?;
    Ok(())
}

fn measure(stage: &mut Stage<'_>, hand: &mut Hand) -> Result<(), Stop> {
    let mut sweeps = Sweeps::default();
    while sweeps.lengths.len() < SWEEPS {
        let (done, of) = (sweeps.lengths.len(), SWEEPS);
        match stage.next(&Screen::Sweeps(hand.kind, Progress { done, of }), None)? {
            Some(Event::Pointer(report)) => sweeps.add(hand.sideways(report)?),
            Some(Event::Key(Key::Enter)) => return Ok(()),
            _ => {}
        }
    }
    sweeps.lengths.sort_by(f64::total_cmp);
    hand.speed = hand.speed.times(FIELD.x / sweeps.lengths[SWEEPS / 2]);
    Ok(())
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
