//! The drawing. It needs only what Debian's console fonts have: ASCII and `█ ░ ▒ • ■ ─`.

mod bars;
mod canvas;
mod cell;
mod field;
mod frame;
mod grid;
mod layout;
mod pad;
mod page;
mod pen;
mod picture;
mod pointer;
mod rect;
mod target;

pub use self::canvas::{Blocks, Canvas};
pub use self::cell::{Cell, Colour, Style};
pub(crate) use self::field::Field;
pub(crate) use self::frame::Body;
pub use self::frame::View;
pub use self::grid::{Grid, SMALLEST, fits};
pub(crate) use self::layout::{Gauge, Tone};
pub(crate) use self::pad::Pad;
pub(crate) use self::page::{Figure, Page};
pub(crate) use self::picture::Picture;
