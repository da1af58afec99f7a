//! What the pointers, keyboards and gaze tracker of seat0 report.
//!
//! Only `pointers`, `power` and `senses` touch devices. The rest works on descriptions and events.

#![forbid(unsafe_code)]

mod batch;
mod burst;
mod contact;
mod decoder;
mod desk;
pub mod keys;
mod kin;
mod pointers;
mod power;
mod quirks;
mod senses;
mod shape;
mod switch;
mod touch;

pub use mousedyn_model::report::{Report, Signal};

pub use self::desk::{Desk, Socket};
pub use self::pointers::{Pointers, Receivers};
pub use self::power::PowerButtons;
pub use self::senses::{Keyboards, Tracker};
