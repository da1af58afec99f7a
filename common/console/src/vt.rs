//! The kernel's virtual terminals.

mod borrowed;
mod cells;
mod font;
mod found;
mod ioctl;
mod modes;
pub mod palette;
mod taken;

pub use self::borrowed::Borrowed;
pub(crate) use self::font::Font;
pub use self::found::{NotLocal, Vt, sizes};
pub(crate) use self::taken::Taken;
