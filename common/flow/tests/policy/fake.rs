//! A machine in memory, with people who visit it.

mod host;
mod seat;
mod store;
mod world;

pub use self::seat::{Act, Visitor};
pub use self::store::Failing;
pub use self::world::{OWNER, STRANGER, Visit, World, enrollment};
