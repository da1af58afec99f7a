//! Continuous verification: is the person at the machine still the one who logged in?

#![forbid(unsafe_code)]

pub mod action;
pub mod format;
pub mod keys;
pub mod opinion;
pub mod pointer;
pub mod service;
pub mod watcher;
