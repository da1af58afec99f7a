//! The virtual terminal and the screens.

mod challenge;
mod display;
pub mod local;
pub mod messages;
pub mod paint;
pub mod surface;
pub mod tty;
pub mod view;
pub mod vt;
pub mod window;
pub mod wording;
pub mod wrap;
