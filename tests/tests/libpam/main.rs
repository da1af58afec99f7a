//! The module, `mousedyn-auth` and the commands through real libpam, in a private root.
//!
//! There is no console here, so an enrolled user is asked for a recovery code.

mod accounts;
mod codes;
mod commands;
mod lab;
mod process;
mod sandbox;
mod setup;
