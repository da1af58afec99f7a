//! What the pointers, keyboards and gaze tracker of seat0 report.

mod decoder;
mod pointers;
mod senses;
mod shape;
mod signals;
mod switch;
mod touch;

use mousedyn_model::device::Kind;
use mousedyn_model::movement::Point;

pub use self::decoder::Decoder;
pub use self::pointers::Pointers;
pub(crate) use self::senses::{Keyboards, Tracker};
pub use self::shape::{Axis, Shape, shape};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    pub kind: Kind,
    /// As the device gives it, so it may hold anything.
    pub name: String,
    /// Another program has grabbed it, and we hear nothing from it.
    pub is_held: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// Tells devices apart. No number is used twice.
    pub device: u32,
    pub kind: Kind,
    pub time: f64,
    pub signal: Signal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// In counts, or millimetres on a touchpad.
    Motion(Point),
    /// As shares of a tablet's width and height.
    Place(Point),
    /// Either main button, so that it does not matter which hand is used.
    Button {
        is_down: bool,
    },
    /// A finger's tap on a touchpad.
    Tap {
        is_down: bool,
    },
    /// The kernel's queue ran over.
    Lost,
    Plugged,
    Unplugged,
}
