//! The policy of login, recovery, enrollment, import and removal.
//!
//! It reaches the machine only through [`host::Host`], [`seat::Seat`] and [`store::Store`], so
//! all of it runs in tests with no kernel, console or disk.

#![forbid(unsafe_code)]

pub mod enroll;
pub mod host;
pub mod importing;
pub mod keeping;
pub mod login;
pub mod merging;
pub mod overview;
pub mod prompt;
pub mod records;
pub mod removing;
pub mod screen;
pub mod seat;
pub mod settings;
pub mod store;
pub mod task;
