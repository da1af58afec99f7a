//! How a root process gives up what it does not need: capabilities, files and system calls.

mod calls;
mod confinement;
mod files;
mod hidden;

pub use rustix::thread::CapabilitySet;

pub use self::calls::Programs;
pub use self::confinement::{Confinement, Gap};
pub use self::files::Access;
