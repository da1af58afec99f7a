//! What a process keeps, and the order in which it gives up the rest.

use std::io;
use std::path::PathBuf;

use rustix::thread::{self, CapabilitySet, CapabilitySets};

use crate::calls::{self, Programs};
use crate::files::{self, Access};
use crate::hidden;

pub struct Confinement {
    pub capabilities: CapabilitySet,
    /// A folder counts with all that is or will be below it. A path that is missing is left out.
    pub paths: Vec<(PathBuf, Access)>,
    pub programs: Programs,
}

/// A part of the confinement that this machine does not allow.
#[derive(Debug, thiserror::Error)]
pub enum Gap {
    #[error("keeps all of root's capabilities: {0}")]
    Capabilities(io::Error),
    #[error("can open any file: {0}")]
    Files(io::Error),
    #[error("can make any system call: {0}")]
    Calls(io::Error),
}

impl Confinement {
    /// Binds the calling thread and all that it starts, for good. Each part that can be applied
    /// is, since a kernel that lacks another must not keep anyone from logging in.
    pub fn apply(&self) -> Vec<Gap> {
        let mut capabilities = self.capabilities;
        // Landlock and seccomp each set this again, and fail if they cannot.
        let _ = thread::set_no_new_privs(true);
        let files = match hidden::keep_processes_in_view() {
            Ok(()) => files::restrict(&self.paths),
            Err(why) => {
                capabilities |= CapabilitySet::SYS_PTRACE;
                Err(why)
            }
        };
        let gaps = [
            files.map_err(Gap::Files),
            keep_only(capabilities).map_err(Gap::Capabilities),
            calls::restrict(self.programs).map_err(Gap::Calls),
        ];
        gaps.into_iter().filter_map(Result::err).collect()
    }

    /// The gaps that any confinement has here. It is tried on a thread of its own.
    pub fn rehearse() -> io::Result<Vec<Gap>> {
        let nothing = Self {
            capabilities: CapabilitySet::empty(),
            paths: Vec::new(),
            programs: Programs::Refused,
        };
        let thread = std::thread::Builder::new().spawn(move || nothing.apply())?;
        thread.join().map_err(|_| io::Error::other("it panicked"))
    }
}

fn keep_only(wanted: CapabilitySet) -> io::Result<()> {
    let held = thread::capabilities(None)?.permitted;
    // A unit that has left the process none may forbid the call too.
    if held.is_empty() {
        return Ok(());
    }
    let kept = held & wanted;
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    Ok(thread::set_capabilities(None, sets)?)
}
