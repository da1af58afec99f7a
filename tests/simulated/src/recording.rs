//! Attempts with all their signals, as the rows of a recording.

use mousedyn_model::gaze::{Look, Sight};
use mousedyn_model::keys::Typing;
use mousedyn_model::movement::Movement;
use mousedyn_model::recording::{Event, Recording, Row};
use mousedyn_model::signals::Attempt;

/// In each attempt the typing comes first, as at login. Free clicks keep their own times.
pub fn recording(attempts: &[Attempt]) -> Recording {
    Recording::from_attempts(attempts.iter().map(rows).collect())
}

fn rows(attempt: &Attempt) -> Vec<Row> {
    let mut rows = Vec::new();
    let strokes = attempt.typing.as_ref().map_or(&[][..], Typing::strokes);
    for stroke in strokes {
        let row = |time: f64, event| Row {
            time: time - strokes[0].down,
            event,
        };
        rows.push(row(stroke.down, Event::KeyDown(stroke.key.clone())));
        rows.push(row(stroke.up, Event::KeyUp(stroke.key.clone())));
    }
    let mut shown = rows.iter().map(|row| row.time).fold(0.0, f64::max);
    for index in 0..attempt.movements.len().max(attempt.looks.len()) {
        let look = attempt.looks.get(index);
        let mut own = match attempt.movements.get(index) {
            Some(movement) => joined(movement),
            None => look.map(target).into_iter().collect(),
        };
        let sights = look.iter().flat_map(|look| &look.samples);
        own.extend(sights.map(|&Sight { time, at }| Row {
            time,
            event: Event::Gaze(at),
        }));
        own.iter_mut().for_each(|row| row.time += shown);
        shown = own.iter().map(|row| row.time).fold(shown, f64::max);
        rows.append(&mut own);
    }
    for click in &attempt.clicks {
        rows.extend(joined(click).into_iter().skip(1));
    }
    rows
}

fn target(look: &Look) -> Row {
    let event = Event::Target {
        centre: Some(look.target),
        click: None,
        width: None,
    };
    Row { time: 0.0, event }
}

fn joined(movement: &Movement) -> Vec<Row> {
    Recording::from_movements(&[vec![movement.clone()]]).attempts()[0].clone()
}
