//! The kernel's virtual terminals.

mod borrowed;
mod found;
mod ioctl;
mod taken;

pub use self::borrowed::Borrowed;
pub use self::found::{NotLocal, Vt};
pub(crate) use self::taken::Taken;
