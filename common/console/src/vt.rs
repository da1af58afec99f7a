//! The kernel's virtual terminals.

mod borrowed;
mod cells;
mod font;
mod found;
mod ioctl;
mod modes;
pub mod palette;
mod switching;
mod taken;

pub use self::borrowed::Borrowed;
pub(crate) use self::font::Font;
pub(crate) use self::found::is_pty;
pub use self::found::{NotLocal, Vt, are_shown, sizes};
pub(crate) use self::ioctl::letter;
pub(crate) use self::taken::Taken;
