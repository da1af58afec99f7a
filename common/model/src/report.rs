//! A pointing device, and what it reports.

use crate::device::Kind;
use crate::movement::Point;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    /// The number in its [`Report`]s.
    pub id: u32,
    pub kind: Kind,
    /// The device's own name, with control characters spelled out because the name is stored.
    pub name: String,
    /// Another program has grabbed the device, so none of its events arrive.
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
    /// How far the pointer moved, in counts, or in millimetres on a touchpad.
    Motion(Point),
    /// Where a tablet points, as shares of its width and height.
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
