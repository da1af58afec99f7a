//! The handling of pam.d, held against real libpam in a private folder.

mod edits;
mod folder;
mod setup;
mod simulator;
mod upgrade;
