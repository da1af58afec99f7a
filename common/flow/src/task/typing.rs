//! Typing the phrase that is on the screen.

use mousedyn_model::keys::{PHRASE, Stroke, Typing};

use super::stage::{Stage, Stop};
use crate::screen::{Note, Progress, Screen};
use crate::seat::{Event, Sense};

/// The strokes since the last typo. One that is still down has no `up` yet.
#[derive(Default)]
struct Typed(Vec<(char, f64, Option<f64>)>);

/// The keyboards are read only meanwhile.
pub fn type_phrase(stage: &mut Stage<'_>, progress: Option<Progress>) -> Result<Typing, Stop> {
    stage.seat.listen(Sense::Keys(true))?;
    let typed = read(stage, progress);
    stage.seat.listen(Sense::Keys(false))?;
    typed
}

fn read(stage: &mut Stage<'_>, progress: Option<Progress>) -> Result<Typing, Stop> {
    let (mut strokes, mut note) = (Typed::default(), None);
    loop {
        let typed = strokes.0.len();
        let screen = Screen::Phrase {
            typed,
            progress,
            note,
        };
        let Some(Event::Stroke {
            time,
            letter,
            is_down,
        }) = stage.next(&screen, None)?
        else {
            continue;
        };
        if !strokes.feed(time, letter, is_down) {
            note = Some(Note::Typo);
        }
        match strokes.finish() {
            Some(typing) if typing.is_usable() => return Ok(typing),
            Some(_) => note = Some(Note::Hesitated),
            None => {}
        }
    }
}

impl Typed {
    /// False for a typo.
    fn feed(&mut self, time: f64, letter: char, is_down: bool) -> bool {
        if !is_down {
            let held = self
                .0
                .iter_mut()
                .find(|(key, _, up)| *key == letter && up.is_none());
            held.into_iter().for_each(|(.., up)| *up = Some(time));
            return true;
        }
        let is_right = PHRASE[self.0.len()..].starts_with(letter);
        if !is_right {
            self.0.clear();
        }
        if PHRASE[self.0.len()..].starts_with(letter) {
            self.0.push((letter, time, None));
        }
        is_right
    }

    fn finish(&mut self) -> Option<Typing> {
        let stroke = |&(key, down, up): &(char, f64, Option<f64>)| {
            Some(Stroke {
                key: key.into(),
                down,
                up: up?,
            })
        };
        let strokes: Vec<_> = self.0.iter().map(stroke).collect::<Option<_>>()?;
        (strokes.len() == PHRASE.len()).then(|| {
            self.0.clear();
            Typing::new(strokes)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_starts_again_and_the_phrase_ends_when_its_last_key_is_up() {
        let mut strokes = Typed::default();
        let typed: Vec<_> = format!("{}x{}{PHRASE}", &PHRASE[..4], &PHRASE[..2])
            .chars()
            .collect();
        let mut typos = 0;
        for (index, letter) in typed.iter().enumerate() {
            typos += usize::from(!strokes.feed(index as f64, *letter, true));
            // Each key is let go only after the next has gone down.
            strokes.feed(index as f64 + 0.5, typed[index.max(1) - 1], false);
            assert!(strokes.finish().is_none());
        }
        strokes.feed(99.0, typed[typed.len() - 1], false);
        let typing = strokes.finish().unwrap();
        assert_eq!((typos, typing.strokes().len()), (2, PHRASE.len()));
        assert_eq!(typing.strokes()[0].up - typing.strokes()[0].down, 1.5);
    }
}
