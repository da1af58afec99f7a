//! The files in pam.d: what a stack does, and how our lines go in and come out.
//!
//! It reads files and plans changes to them. The command writes them.

#![forbid(unsafe_code)]

mod block;
mod compare;
mod control;
pub mod dispatch;
pub mod doors;
pub mod edit;
mod enforcing;
mod error;
pub mod files;
pub mod memory;
mod module;
mod names;
mod parse;
mod place;
mod role;
pub mod salvage;
pub mod simulate;
mod stack;
pub mod survey;

pub use self::enforcing::is_enforcing;
pub use self::error::{Error, Result};
pub use self::module::Module;
pub use self::names::{FALLBACK, FOLDER, MODULE, twin};
pub use self::stack::Stack;
