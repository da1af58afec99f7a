//! What keeps screen lockers working when pam.d changes. They are not root, and they keep the
//! stack that they loaded when they started.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use mousedyn_command::files::replace;
use mousedyn_pamd::Stack;
use mousedyn_pamd::doors::{BORROWED, DOORS};
use mousedyn_pamd::files::{Files, entries};
use mousedyn_pamd::survey::Survey;
use mousedyn_protocol::notes::{self, NO_SOCKET, UNDONE};

use crate::output::complain;
use crate::service;

const HEADER: &str = "\
# Written by `mousedyn setup`. Without systemd, a program that is not root cannot be shown
# the task. At these services such a program takes the password alone, and is not shut.
";

/// Without systemd there is no socket, so lockers that borrow a guarded service are exempt.
pub fn plan_exemption(files: &mut Files) -> anyhow::Result<()> {
    let survey = Survey::of(files);
    let services = survey.with_task().map(|door| &*door.service);
    let borrowed = services.filter(|service| BORROWED.contains(service));
    let lines: String = borrowed.map(|service| format!("{service}\n")).collect();
    let is_needed = !service::has_systemd() && !lines.is_empty();
    Ok(files.plan(NO_SOCKET, is_needed.then(|| HEADER.to_owned() + &lines))?)
}

/// The services at which that exemption is in force.
pub fn exempt(files: &Files) -> Vec<&'static str> {
    let list = files.read_own(NO_SOCKET).ok().flatten().unwrap_or_default();
    let is_listed = |service: &&str| list.lines().any(|line| line == *service);
    let listed = BORROWED.into_iter().filter(is_listed);
    listed.filter(|_| !service::has_systemd()).collect()
}

/// Brings the notes for running lockers up to date. An undo makes one for every service that is
/// without the task, since it may have gone from some of them before.
///
/// A failure is only a warning: in a rescue shell /run may be read-only, and no locker runs.
pub fn tend_notes(is_undo: bool) {
    let files = Files::installed();
    let noted = entries(UNDONE).filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()));
    let mut services: BTreeSet<_> = noted.collect();
    if is_undo {
        services.extend(files.services());
        services.extend(DOORS.iter().map(|door| door.service.to_owned()));
    }
    if let Err(error) = services.iter().try_for_each(|name| tend_note(&files, name)) {
        let warning = format!("a screen locker that is running may stay shut: {error:#}");
        complain(warning);
    }
}

fn tend_note(files: &Files, service: &str) -> anyhow::Result<()> {
    let path = Path::new(UNDONE).join(service);
    let stack = Stack::auth(files, service).ok();
    let stack = stack.filter(|stack| !stack.simulate().reaches_task);
    let sources = stack.map(|stack| stack.sources(files)).unwrap_or_default();
    let sources: Vec<_> = sources.iter().filter_map(|path| path.to_str()).collect();
    match notes::write(&sources).filter(|_| !sources.is_empty()) {
        Some(note) => {
            fs::create_dir_all(UNDONE)?;
            fs::set_permissions(UNDONE, Permissions::from_mode(0o755))?;
            replace(&path, note, 0o644)
        }
        None if path.exists() => Ok(fs::remove_file(path)?),
        None => Ok(()),
    }
}
