//! What the pointers, keyboards and gaze tracker of seat0 report.
//!
//! Only `pointers` and `senses` touch devices. The rest works on descriptions and events.

mod burst;
mod contact;
mod decoder;
mod desk;
pub(crate) mod keys;
mod kin;
mod pointers;
mod quirks;
mod senses;
mod shape;
mod switch;
mod touch;

pub use mousedyn_flow::seat::{Report, Signal};

pub use self::desk::{Desk, Socket};
pub use self::pointers::{Pointers, Receivers};
pub(crate) use self::senses::{Keyboards, Tracker};
