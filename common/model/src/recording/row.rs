//! One event, and when it happened.

use zeroize::Zeroize;

use crate::movement::{Click, Point};

#[derive(Clone, Debug, PartialEq, Zeroize)]
pub struct Row {
    /// Seconds since the attempt's start.
    pub time: f64,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Zeroize)]
pub enum Event {
    Target {
        centre: Option<Point>,
        /// `None` for a target that is only looked at.
        #[zeroize(skip)]
        click: Option<Click>,
        width: Option<f64>,
    },
    Move(Point),
    Press(#[zeroize(skip)] Button, Point),
    Release(#[zeroize(skip)] Button, Point),
    /// The key's label, which may be any text.
    KeyDown(String),
    KeyUp(String),
    /// `None` while the eyes are lost.
    Gaze(Option<Point>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
    Middle,
    Other,
}
