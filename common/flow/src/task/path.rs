//! The secret path: entering it, and choosing one.

use mousedyn_model::secret::{PadRun, Path};
use mousedyn_model::signals::Reach;

use super::hand::Hand;
use super::stage::{Stage, Stop};
use crate::screen::{Part, Screen};

pub fn enter(
    stage: &mut Stage<'_>,
    hand: &mut Hand,
    part: Part,
) -> Result<(Path, Vec<Reach>), Stop> {
    let mut run = PadRun::new(hand.at());
    loop {
        let pad = Screen::Pad {
            pointer: hand.at(),
            clicked: run.clicked(),
            part,
            facts: hand.facts(stage),
        };
        let event = hand.next(stage, &pad, None)?;
        if let Some((time, input)) = hand.follow(stage, event, part.is_adjustable())
            && let Some(entered) = run.feed(time, input)
        {
            let movements = entered.movements.into_iter();
            let reaches = movements.map(|(began, movement)| hand.finish(stage, began, movement));
            return Ok((entered.path, reaches.collect::<Result<_, _>>()?));
        }
    }
}

pub fn choose(stage: &mut Stage<'_>, hand: &mut Hand) -> Result<Path, Stop> {
    let mut screen = Screen::ChoosePath;
    loop {
        stage.pause(&screen)?;
        let (path, _) = enter(stage, hand, Part::Choosing)?;
        let weakness = path.weakness();
        if weakness.is_none() && enter(stage, hand, Part::Confirming)?.0 == path {
            return Ok(path);
        }
        screen = Screen::ChooseAgain(weakness);
    }
}

/// Asks until it gets this path.
pub fn repeat(
    stage: &mut Stage<'_>,
    hand: &mut Hand,
    path: &Path,
    part: Part,
) -> Result<Vec<Reach>, Stop> {
    loop {
        let (entered, reaches) = enter(stage, hand, part)?;
        if entered == *path {
            return Ok(reaches);
        }
        stage.pause(&Screen::OtherPath)?;
    }
}
