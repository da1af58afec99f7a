//! Descriptions of devices and the events that they send, through the desk.

mod buttons;
mod hardware;
mod kinds;
mod noise;
mod packing;
mod stream;
mod touchpads;
