//! The task at a seat: from picking a device to a verdict.

mod choice;
mod eyes;
pub mod greeting;
pub mod hand;
pub(crate) mod moves;
pub(crate) mod path;
mod picker;
pub mod stage;
pub(crate) mod sweeps;
pub(crate) mod typing;
pub mod verdict;
