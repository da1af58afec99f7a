//! What the pointers, keyboards and gaze tracker of seat0 report.

mod decoder;
mod pointers;
mod senses;
mod shape;
mod switch;
mod touch;

pub use mousedyn_flow::seat::Signal;

pub use self::decoder::Decoder;
pub use self::pointers::Pointers;
pub(crate) use self::senses::{Keyboards, Tracker};
pub use self::shape::{Axis, Shape, shape};
