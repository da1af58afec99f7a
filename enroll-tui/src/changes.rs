//! Writing what has been planned for pam.d.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use anyhow::Context;
use mousedyn_command::files::replace;
use mousedyn_pamd::files::{Change, backup};
use mousedyn_pamd::salvage::COPY;
use mousedyn_pamd::{FOLDER, MODULE};

use crate::output::say;

/// Screen lockers read pam.d without being root.
const READABLE: u32 = 0o644;

/// Makes the changes in their order, and says where copies are kept.
pub fn make_all(changes: &[Change]) -> anyhow::Result<()> {
    let mut has_backup = false;
    for change in changes {
        has_backup |= make(change)?;
        let path = change.path.to_string_lossy();
        if let Some(original) = path.strip_suffix(COPY) {
            say(format!("Your lines in {original} are kept in {path}."))?;
        }
    }
    match has_backup {
        true => say(format!(
            "The old files are kept as {FOLDER}/{}.",
            backup("*")
        )),
        false => Ok(()),
    }
}

/// Says whether a backup was made.
pub fn make(change: &Change) -> anyhow::Result<bool> {
    let Change { path, old, new } = change;
    let Some(new) = new else {
        fs::remove_file(path).with_context(|| format!("cannot delete {}", path.display()))?;
        return Ok(false);
    };
    let mode = (path.metadata()).map_or(READABLE, |found| found.permissions().mode());
    // The backup is the file as it was before mousedyn, also after a second setup.
    let is_first = |old: &&String| change.is_service() && !old.contains(MODULE);
    let kept = old.as_ref().filter(is_first);
    if let Some(old) = kept {
        replace(backup(&path.to_string_lossy()).as_ref(), old, mode)?;
    }
    replace(path, new, mode)?;
    Ok(kept.is_some())
}
