//! What this process keeps once it knows its caller. docs/security.md has the same list.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use mousedyn_confine::{Access, CapabilitySet, Confinement, Gap, Programs};
use mousedyn_protocol::OVERDUE;

use crate::process;

const RUNTIME: &str = "/run/mousedyn-auth";
const PATHS: &[(&str, Access)] = &[
    (mousedyn_store::PATH, Access::Change),
    (RUNTIME, Access::Change),
    (OVERDUE, Access::Change),
    ("/dev/input", Access::Read),
    ("/sys", Access::Read),
    ("/run/udev/data", Access::Read),
    ("/dev/tty", Access::Use),
    // The console on the screen, which also stands in for any that is made later.
    ("/dev/tty0", Access::Use),
    // The first spare console.
    ("/dev/tty63", Access::Use),
    // Who asks, and whether anyone comes in over ssh.
    ("/proc", Access::Read),
    ("/run/systemd/seats", Access::Read),
    ("/run/systemd/sessions", Access::Read),
    // For the time in a line of the log.
    ("/etc/localtime", Access::Read),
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
    let paths = PATHS.iter().map(|&(path, access)| (path.into(), access));
    let confinement = Confinement {
        capabilities: CAPABILITIES,
        paths: paths.chain(screens()).collect(),
        programs: Programs::Refused,
    };
    confinement.apply()
}

/// The files of the consoles and framebuffers that exist. All of /dev would bring the disks with it.
fn screens() -> Vec<(PathBuf, Access)> {
    let mut paths = Vec::new();
    for entry in fs::read_dir("/dev").into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap_or_default();
        let stem = name.trim_end_matches(char::is_numeric);
        let (number, kinds) = (&name[stem.len()..], ["tty", "vcsa", "vcsu"]);
        let node = |kind| PathBuf::from(format!("/dev/{kind}{number}"));
        match stem {
            "vcsa" => paths.extend(kinds.map(|kind| (node(kind), Access::Use))),
            "fb" => paths.push((node("fb"), Access::Read)),
            _ => {}
        }
    }
    paths
}
