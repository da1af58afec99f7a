//! Strokes and keystrokes: all that is left of input by the time that a method sees it.

use mousedyn_model::recording::{Button, Event, Row};

use crate::keys::{KeyClass, Typed, Typist};
use crate::pointer::{Cutter, Stroke};

/// A longer pause counts as this many seconds of input.
const LONGEST_PAUSE: f64 = 2.0;

#[derive(Clone, Debug)]
pub enum Action {
    Stroke(Stroke),
    Typed(Typed),
}

impl Action {
    /// When it began and when it ended.
    pub fn span(&self) -> (f64, f64) {
        match self {
            Self::Stroke(stroke) => (stroke.start(), stroke.end().time),
            Self::Typed(typed) => (typed.key.down, typed.key.up),
        }
    }
}

/// An attempt's actions, in the order in which they became known.
pub fn actions(rows: &[Row]) -> Vec<Action> {
    let (mut cutter, mut typist) = (Cutter::default(), Typist::default());
    let mut actions = Vec::new();
    for &Row { time, ref event } in rows {
        let stroke = match *event {
            Event::Move(at) => cutter.moved(time, at),
            Event::Press(Button::Left | Button::Right, at) => cutter.pressed(time, at),
            Event::Release(Button::Left | Button::Right, at) => cutter.released(time, at),
            Event::KeyDown(ref label) => {
                typist.pressed(time, label.as_str(), KeyClass::of_label(label));
                None
            }
            Event::KeyUp(ref label) => {
                typist.released(time, label.as_str());
                None
            }
            _ => None,
        };
        actions.extend(stroke.map(Action::Stroke));
        actions.extend(typist.finished(time).map(Action::Typed));
    }
    actions
}

/// Each action with the seconds of input that it adds, pauses cut short.
pub fn timed(actions: &[Action]) -> impl Iterator<Item = (f64, &Action)> {
    let mut latest = actions.first().map_or(0.0, |first| first.span().0);
    actions.iter().map(move |action| {
        let (start, end) = action.span();
        let seconds = (start - latest).clamp(0.0, LONGEST_PAUSE) + end - start.max(latest).min(end);
        latest = latest.max(end);
        (seconds, action)
    })
}

pub fn strokes(actions: &[Action]) -> impl Iterator<Item = &Stroke> {
    actions.iter().filter_map(|action| match action {
        Action::Stroke(stroke) => Some(stroke),
        Action::Typed(_) => None,
    })
}

pub fn typing(actions: &[Action]) -> impl Iterator<Item = &Typed> {
    actions.iter().filter_map(|action| match action {
        Action::Typed(typed) => Some(typed),
        Action::Stroke(_) => None,
    })
}
