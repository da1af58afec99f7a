//! What the machine knows: accounts, logind and input devices.

pub mod account;
pub mod clock;
pub mod input;
pub mod logind;
pub mod peer;
pub mod process;
pub mod sessions;
pub mod ssh;
pub mod unlocks;
