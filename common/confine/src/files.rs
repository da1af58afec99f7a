//! Landlock, which closes every path but those that are named.

use std::io;
use std::path::PathBuf;

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetStatus, make_bitflags,
};

/// Later versions add `ioctl` on devices, which only the named ones can be opened for anyway.
const VERSION: ABI = ABI::V3;

#[derive(Clone, Copy)]
pub enum Access {
    Read,
    /// Reading, and starting programs.
    Run,
    /// Reading and writing a device.
    Use,
    /// Also making and removing files and folders, but no links, sockets or devices.
    Change,
}

impl Access {
    fn rights(self) -> BitFlags<AccessFs> {
        match self {
            Self::Read => make_bitflags!(AccessFs::{ReadFile | ReadDir}),
            Self::Run => Self::Read.rights() | AccessFs::Execute,
            Self::Use => make_bitflags!(AccessFs::{ReadFile | WriteFile}),
            Self::Change => make_bitflags!(AccessFs::{
                ReadFile | ReadDir | WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir
            }),
        }
    }
}

/// Fails with nothing closed, so that no path is ever closed by mistake.
pub fn restrict(paths: &[(PathBuf, Access)]) -> io::Result<()> {
    let restrict = || {
        let rules = Ruleset::default().handle_access(AccessFs::from_all(VERSION))?;
        let mut rules = rules.create()?;
        for (path, access) in paths {
            if let Ok(opened) = PathFd::new(path) {
                rules = rules.add_rule(PathBeneath::new(opened, access.rights()))?;
            }
        }
        rules.restrict_self()
    };
    match restrict().map_err(io::Error::other)?.ruleset {
        RulesetStatus::NotEnforced => Err(io::Error::other("Landlock is missing or turned off")),
        RulesetStatus::FullyEnforced | RulesetStatus::PartiallyEnforced => Ok(()),
    }
}
