//! A screen, keys and pointers, as the flow sees them.

use std::io;

use mousedyn_model::movement::{Movement, Point};
pub use mousedyn_model::report::{Device, Report, Signal};

use crate::screen::{Escape, Screen};

pub trait Seat {
    /// Seconds on the clock that stamps the events.
    fn now(&self) -> f64;

    fn devices(&self) -> Vec<Device>;

    /// Whether the screen can go out of sight with no word of it, as a window can.
    fn may_be_hidden(&self) -> bool {
        false
    }

    /// A whole movement in place of a live one. Only a seat that replays a study has any.
    fn recorded(&mut self) -> Option<Movement> {
        None
    }

    /// Only a console has these.
    fn listen(&mut self, _: Sense<'_>) -> Result<(), Error> {
        Err(cannot("read keys or gaze here")(io::ErrorKind::Unsupported))
    }

    /// The next event, or `None` once there is none and `until` has come.
    ///
    /// The screen is drawn only when no event is waiting, so drawing never falls behind.
    fn next(&mut self, screen: &Screen, escape: Escape, until: f64)
    -> Result<Option<Event>, Error>;

    /// Lets time pass, whatever is pressed and even if the screen is gone.
    fn sleep(&mut self, _until: f64) {}
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Key(Key),
    Pointer(Report),
    /// A key's own edge, with what it types in the console's layout.
    Stroke {
        time: f64,
        letter: char,
        is_down: bool,
    },
    /// Where in the field the eyes are, unless they are lost.
    Gaze {
        time: f64,
        at: Option<Point>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Sense<'a> {
    /// Starts or stops [`Event::Stroke`].
    Keys(bool),
    /// Starts [`Event::Gaze`], from the device of this name.
    Gaze(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Escape,
    Enter,
    Backspace,
    /// Ctrl-C.
    Interrupt,
    Character(char),
}

impl Key {
    pub(crate) const YES: Self = Self::Character('y');
    pub(crate) const NO: Self = Self::Character('n');
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the console was switched away")]
    SwitchedAway,
    #[error("the window seems to be out of sight")]
    Hidden,
    /// Esc, before the first screen.
    #[error("cancelled")]
    Escaped,
    /// Ctrl-C, before the first screen.
    #[error("cancelled")]
    Interrupted,
    #[error("nobody answered in the terminal")]
    Unanswered,
    #[error("the screen has {columns} columns and {rows} rows, and the task needs 64 and 18")]
    TooSmall { columns: u16, rows: u16 },
    #[error("this terminal is not known to be at this machine: {0}")]
    Unproven(&'static str),
    #[error("cannot {action}: {cause}")]
    System {
        action: &'static str,
        cause: io::Error,
    },
}

/// Whether a button or a tap goes down or comes up, which to a task are the same.
pub(crate) fn is_down(signal: Signal) -> Option<bool> {
    match signal {
        Signal::Button { is_down } | Signal::Tap { is_down } => Some(is_down),
        _ => None,
    }
}

/// For `map_err`: says what could not be done.
pub fn cannot<E: Into<io::Error>>(action: &'static str) -> impl Fn(E) -> Error {
    move |cause| Error::System {
        action,
        cause: cause.into(),
    }
}
