//! Input devices, the virtual terminal and the screens.

mod display;
pub mod input;
pub mod local;
pub mod messages;
pub mod paint;
pub mod view;
pub mod vt;
pub mod wording;
pub mod wrap;
