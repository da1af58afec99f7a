//! The drawing. It uses only what Debian's console fonts have: ASCII and `█ ░ ▒ • ■ ─ │`.

mod field;
mod frame;
mod layout;
mod pad;
mod page;
mod picture;

pub(crate) use self::field::Field;
pub use self::field::Grid;
pub(crate) use self::frame::Body;
pub use self::frame::SMALLEST;
pub use self::frame::View;
pub(crate) use self::layout::{Gauge, Tone};
pub(crate) use self::pad::Pad;
pub(crate) use self::page::{Figure, Page};
pub(crate) use self::picture::Picture;
