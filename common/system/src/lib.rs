//! What the machine knows: accounts, logind and input devices.

pub mod account;
