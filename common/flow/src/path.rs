//! The secret path: entering it, and choosing one.

use mousedyn_console::view::{Body, Pad, Page, Tone};
use mousedyn_model::secret::{LONGEST, PadRun, Path, SHORTEST};
use mousedyn_model::signals::Reach;

use crate::hand::Hand;
use crate::rounds::{GO_ON, PAUSE};
use crate::stage::{Keys, Stage, Stop};

pub fn enter(
    stage: &mut Stage<'_>,
    hand: &mut Hand,
    label: &str,
    keys: Keys,
) -> Result<(Path, Vec<Reach>), Stop> {
    let mut entry = PadRun::new(hand.at());
    loop {
        stage.check_plugged(hand.device)?;
        let pad = Pad {
            pointer: hand.at(),
            clicked: entry.clicked(),
            label: label.to_owned(),
        };
        let event = stage.next(Body::Pad(pad), keys, None)?;
        if let Some((time, input)) = hand.follow(event, keys)?
            && let Some(entered) = entry.feed(time, input)
        {
            let steps = entered
                .movements
                .into_iter()
                .map(|(began, movement)| stage.step(began, movement));
            return Ok((entered.path, steps.collect::<Result<_, _>>()?));
        }
    }
}

pub fn choose(stage: &mut Stage<'_>, hand: &mut Hand) -> Result<Path, Stop> {
    let mut page = Page::new("Choose a secret path")
        .line(format!(
            "{SHORTEST} to {LONGEST} buttons, some clicked once and some twice."
        ))
        .line("At login you will enter it from memory. Make sure that nobody is watching.");
    loop {
        stage.pause(&Body::Page(page), GO_ON)?;
        let (path, _) = enter(stage, hand, "Choose", PAUSE)?;
        let refusal = match path.weakness() {
            Some(weakness) => weakness.to_string(),
            None if enter(stage, hand, "Confirm", PAUSE)?.0 == path => return Ok(path),
            None => "The two paths differed.".to_owned(),
        };
        page = Page::new("Choose again").tone(Tone::Bad).line(refusal);
    }
}

/// Asks until it gets this path.
pub fn repeat(
    stage: &mut Stage<'_>,
    hand: &mut Hand,
    path: &Path,
    label: &str,
) -> Result<Vec<Reach>, Stop> {
    loop {
        let (entered, steps) = enter(stage, hand, label, PAUSE)?;
        if entered == *path {
            return Ok(steps);
        }
        stage.pause(
            &Body::Page(Page::new("That was another path").tone(Tone::Bad)),
            GO_ON,
        )?;
    }
}
