//! A machine in memory, with people who visit it.

mod host;
pub mod machine;
mod seat;
mod store;
mod visitor;
mod world;

pub use self::store::Failing;
pub use self::visitor::{Act, POINTER, Visitor};
pub use self::world::{OWNER, STRANGER, Visit, World, enrollment};
