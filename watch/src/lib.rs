//! Continuous verification: is the person at the machine still the one who logged in?

#![forbid(unsafe_code)]

pub mod action;
pub mod commands;
mod format;
mod habits;
mod images;
pub mod keys;
mod mkl;
pub mod model;
mod packed;
pub mod pointer;
mod replay;
pub mod service;
pub mod simulate;
pub mod watcher;
