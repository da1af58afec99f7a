//! The input devices of seat0, which is the seat that has the virtual terminals.

mod finder;
mod node;
mod reader;

pub use self::node::{Node, time};
pub use self::reader::{News, Reader};
