//! What this process keeps once it knows its caller. docs/security.md has the same list.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use mousedyn_confine::{Access, CapabilitySet, Confinement, Gap, Programs};
use mousedyn_protocol::OVERDUE;

use crate::process;

const RUNTIME: &str = "/run/mousedyn-auth";
const PATHS: [(&str, Access); 10] = [
    (mousedyn_store::PATH, Access::Change),
    (RUNTIME, Access::Change),
    (OVERDUE, Access::Change),
    ("/dev/input", Access::Read),
    ("/sys", Access::Read),
    ("/run/udev/data", Access::Read),
    // Who asks, and whether anyone comes in over ssh.
    ("/proc", Access::Read),
    ("/run/systemd/seats", Access::Read),
    ("/run/systemd/sessions", Access::Read),
    // For the time in a line of the log.
    ("/etc/localtime", Access::Read),
];
/// Their names in /dev, less their numbers. All of /dev would bring the disks with it.
const SCREENS: [(&str, Access); 4] = [
    ("tty", Access::Use),
    ("vcsa", Access::Use),
    ("vcsu", Access::Use),
    ("fb", Access::Read),
];
const CAPABILITIES: CapabilitySet = CapabilitySet::SYS_TTY_CONFIG
    .union(CapabilitySet::SYS_NICE)
    // `login` and logind give a console to its user, and it must be opened anew after a hang-up.
    .union(CapabilitySet::DAC_OVERRIDE)
    // Ctrl-C goes to the whole job, which has the user's own processes in it.
    .union(CapabilitySet::KILL);

/// Call it before the first thread is started. Afterwards neither NSS nor /etc can be read.
pub fn enter() -> Vec<Gap> {
    process::open_log();
    // Whatever needs the folder says so if this fails.
    drop(DirBuilder::new().mode(0o700).create(RUNTIME));
    let paths = PATHS.map(|(path, access)| (path.into(), access));
    let confinement = Confinement {
        capabilities: CAPABILITIES,
        paths: paths.into_iter().chain(screens()).collect(),
        programs: Programs::Refused,
    };
    confinement.apply()
}

fn screens() -> impl Iterator<Item = (PathBuf, Access)> {
    let entries = fs::read_dir("/dev").into_iter().flatten().flatten();
    entries.filter_map(|entry| {
        let name = entry.file_name();
        let stem = name.to_str()?.trim_end_matches(char::is_numeric);
        let (_, access) = SCREENS.iter().find(|(known, _)| *known == stem)?;
        Some((entry.path(), *access))
    })
}
