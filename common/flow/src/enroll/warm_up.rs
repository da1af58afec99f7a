//! Before any round: which device, and how fast its pointer should go.

use mousedyn_model::device::Kind;

use crate::screen::{Part, Screen, Trouble};
use crate::task::hand::Hand;
use crate::task::moves::Moves;
use crate::task::stage::{Stage, Stop};
use crate::task::sweeps;

const SWEEPS: usize = 6;
const PRACTICE: usize = 8;

/// Shows a screen until a pointer has been picked, or `until` comes, and then warms up with it.
pub fn begin(stage: &mut Stage<'_>, screen: &Screen, until: Option<f64>) -> Result<Hand, Stop> {
    stage.with_any_pointer(|stage| {
        let mut hand = pick(stage, screen, &Kind::ALL, until)?;
        warm_up(stage, &mut hand).map(|()| hand)
    })
}

pub(super) fn pick(
    stage: &mut Stage<'_>,
    screen: &Screen,
    kinds: &[Kind],
    until: Option<f64>,
) -> Result<Hand, Stop> {
    loop {
        if let Some(device) = stage.picked().filter(|device| kinds.contains(&device.kind)) {
            let speed = device.kind.usual_speed();
            return Ok(Hand::take(stage, device, speed, kinds));
        }
        if stage.next(screen, until)?.is_none() {
            return Err(Trouble::Still(vec![Kind::Mouse]).into());
        }
    }
}

pub(super) fn warm_up(stage: &mut Stage<'_>, hand: &mut Hand) -> Result<(), Stop> {
    hand.speed = sweeps::measure(stage, hand, SWEEPS, Screen::Sweeps)?.unwrap_or(hand.speed);
    stage.pause(&Screen::Practice(hand.device.kind))?;
    Moves::new(stage, hand, Part::Practice).take(stage, hand, PRACTICE)?;
    Ok(())
}
