//! Writing what has been planned for pam.d.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use anyhow::Context;
use mousedyn_command::files::replace;
use mousedyn_pamd::MODULE;
use mousedyn_pamd::files::{Change, backup};

/// Screen lockers read pam.d without being root.
const READABLE: u32 = 0o644;

/// Gives the backup's path, if it has made one.
pub fn make(change: &Change) -> anyhow::Result<Option<PathBuf>> {
    let Change { path, old, new } = change;
    let Some(new) = new else {
        fs::remove_file(path).with_context(|| format!("cannot delete {}", path.display()))?;
        return Ok(None);
    };
    let mode = (path.metadata()).map_or(READABLE, |found| found.permissions().mode());
    // The backup is the file as it was before mousedyn, also after a second setup.
    let is_first = |old: &&String| change.is_service() && !old.contains(MODULE);
    let mut kept = None;
    if let Some(old) = old.as_ref().filter(is_first) {
        let path = PathBuf::from(backup(&path.to_string_lossy()));
        replace(kept.insert(path), old, mode)?;
    }
    replace(path, new, mode)?;
    Ok(kept)
}
