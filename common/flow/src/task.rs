//! The task at a seat: from picking a device to a verdict.

mod eyes;
pub mod greeting;
pub mod hand;
pub(crate) mod path;
pub mod stage;
pub(crate) mod typing;
pub mod verdict;
