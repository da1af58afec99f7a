//! The `mousedyn-watch` command, and the methods that work on recordings.

#![forbid(unsafe_code)]

pub mod commands;
mod habits;
mod images;
mod mkl;
pub mod model;
mod replay;
