//! What a test tells the puppet, which works uinput devices inside the guest.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Order {
    /// Adds a device, which is then the one in hand.
    Plug(Hardware),
    /// Takes the device that was plugged in as this number, from 0, in hand.
    Take(usize),
    Unplug,
    UnplugAll,
    /// Grabs the device in hand, as a remapper does.
    Hold,
    Release,
    Nudge,
    Click,
    /// Pushes the pointer into a corner, so that a device that was just plugged in knows its place.
    Home,
    /// Sends more events in one write than the kernel can queue, and sees that it is noticed.
    Flood,
    /// Presses Esc on a receiver's keyboard.
    Escape,
    /// Gives the puppet more than a hand, until the next such order.
    Become(Talents),
    /// Does what the screen asks, until the screen is no longer mousedyn's or shows `until`.
    Play {
        hand: Hand,
        movements: Option<usize>,
        until: Option<String>,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Talents {
    /// Digits, of which those followed by a colon are double-clicked.
    pub path: String,
    /// The simulated person who types, on a keyboard with B and Z swapped. They make a typo
    /// first, and hold a key until it repeats.
    pub typist: Option<u64>,
    /// The simulated person whose eyes a tracker called "eyes" follows.
    pub eyes: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Hand {
    Simulated {
        person: u64,
        /// Stretches the time of the approach.
        slowness: f64,
    },
    /// Turns and scales the movements in a file onto the targets, each at most once.
    Recorded(String),
    /// The same, with the movements of the last play.
    Again,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hardware {
    pub shape: Shape,
    pub name: String,
    /// Reports a second. With none, the hand's own.
    pub rate: Option<f64>,
    pub counts_per_pixel: f64,
    pub is_left_handed: bool,
    pub is_bouncing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Mouse,
    /// A mouse and a keyboard in one node.
    Receiver,
    Stick,
    Tablet,
    /// A tablet whose buttons come through a second node.
    SplitTablet,
    /// Clicked by pushing it down, with a second finger resting on it.
    ClickPad,
    TapPad,
    /// Claims every key and absolute axes too, and sends X and Y as frames of their own.
    Remapper,
    /// Only its bus tells it from a mouse.
    I2cStick,
    /// A stick whose buttons come through a touchpad.
    WiredStick,
    /// A hypervisor's mouse, which holds a release back until the next press is due.
    VirtualMouse,
    /// A pad whose buttons come through the mouse node beside it.
    SplitPad,
    /// Its slots hold the corners of a box around the finger and a thumb.
    BoxPad,
    /// Opens its slot for a finger that hovers.
    HoverPad,
    /// Flags the finger as a palm.
    FlaggingPad,
    /// Only size tells the finger from a palm and a brush, which both move about.
    ApplePad,
    Pen,
    /// The buttons on a drawing tablet.
    ButtonPad,
    PowerButton,
}

impl Shape {
    pub fn is_pad(self) -> bool {
        use Shape::{ApplePad, BoxPad, ClickPad, FlaggingPad, HoverPad, SplitPad, TapPad};
        [
            ApplePad,
            BoxPad,
            ClickPad,
            FlaggingPad,
            HoverPad,
            SplitPad,
            TapPad,
        ]
        .contains(&self)
    }
}

impl Hand {
    pub fn of(person: u64) -> Self {
        let slowness = 1.0;
        Self::Simulated { person, slowness }
    }
}

impl From<Shape> for Hardware {
    fn from(shape: Shape) -> Self {
        Self {
            shape,
            name: format!("puppet {shape:?}"),
            rate: None,
            counts_per_pixel: if shape.is_pad() { 2.5 } else { 1.0 },
            is_left_handed: false,
            is_bouncing: false,
        }
    }
}
