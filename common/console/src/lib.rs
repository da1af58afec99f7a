//! Input devices, the virtual terminal and the screens.

pub mod input;
pub mod local;
pub mod paint;
pub mod seat;
pub mod view;
pub mod vt;

pub use mousedyn_system::clock;
