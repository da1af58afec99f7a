//! The input devices of seat0, which is the seat that has the virtual terminals.

mod description;
mod finder;
mod node;
mod reader;

pub use self::description::{Axis, Description, Origin};
pub use self::node::{Node, time};
pub use self::reader::{News, Reader};
