//! The installed product in a Debian guest: a real kernel, console, `login` and evdev.
//!
//! Only what needs a kernel or Debian's own programs belongs here. Unless a test says otherwise,
//! the people in it are simulated. Tests start in the order of their names, and the longest are
//! named to start first.

mod a_week;
mod accounts;
mod additions;
mod adoption;
mod alarm;
mod benchmark;
mod confinement;
mod consoles;
mod desktop;
mod devices;
mod disks;
mod gnome;
mod hosts;
mod kills;
mod login;
mod machine;
mod pictures;
mod recovery;
mod setup;
mod spare;
mod study;
mod upgrades;
mod windows;
