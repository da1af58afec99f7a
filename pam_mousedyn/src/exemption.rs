//! Where root has said that there is to be no task. Whatever cannot be read or trusted exempts
//! nobody.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use mousedyn_protocol::SOCKET;
use mousedyn_protocol::notes::{self, NO_SOCKET, UNDONE};

use crate::process;

/// The reason, for the log.
pub fn find(service: &str) -> Option<&'static str> {
    if is_undone(service) {
        Some("root has taken it out since this program loaded its stack")
    } else if is_unserved(service) {
        Some("this program is not root, and this machine has no systemd to serve it")
    } else {
        None
    }
}

/// A locker keeps the stack that it loaded when it started.
fn is_undone(service: &str) -> bool {
    let note = || read_trusted(&Path::new(UNDONE).join(service));
    !service.contains('/') && note().is_some_and(|note| notes::holds(&note))
}

/// Lockers that borrow login's service would otherwise open for nobody.
fn is_unserved(service: &str) -> bool {
    let is_absent = |path: &&str| matches!(Path::new(path).try_exists(), Ok(false));
    let is_listed = |list: String| list.lines().any(|line| line == service);
    !process::is_root()
        && !service.is_empty()
        && [SOCKET, "/run/systemd/system"].iter().all(is_absent)
        && read_trusted(NO_SOCKET.as_ref()).is_some_and(is_listed)
}

/// Only root can have written the file, or put it there. A link has the mode 777, and so fails.
fn read_trusted(path: &Path) -> Option<String> {
    let is_roots = |path: &Path| {
        let found = path.symlink_metadata();
        found.is_ok_and(|found| found.uid() == 0 && found.mode() & 0o022 == 0)
    };
    let is_trusted = path.ancestors().take(2).all(is_roots);
    is_trusted.then(|| fs::read_to_string(path).ok())?
}
