//! Each user's grants, in a folder that is emptied when the machine restarts.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use mousedyn_flow::records::grants::Grants;

use crate::error::{Error, cannot, if_present};
use crate::folder::Folder;
use crate::format::STORE;

/// Changes one user's grants while no other process can. A damaged file holds none.
pub fn change(path: &Path, uid: u32, change: impl FnOnce(&mut Grants)) -> Result<(), Error> {
    let parent = path.parent().unwrap_or(path);
    let mut folders = DirBuilder::new();
    let made = folders.recursive(true).mode(0o700).create(parent);
    made.map_err(cannot("make", parent))?;
    let folder = Folder::create(path)?;
    let (lock, name) = (folder.lock()?, uid.to_string());
    let text = if_present(lock.read(&name))?;
    let before = text.and_then(|text| STORE.decode(&text, &lock.path(&name), "").ok());
    let before: Grants = before.unwrap_or_default();
    let mut grants = before.clone();
    change(&mut grants);
    match grants == before {
        true => Ok(()),
        // Removing needs no free space, so a refusal always ends them.
        false if grants == Grants::default() => lock.remove(&name),
        false => lock.replace(&name, &STORE.encode(&grants)),
    }
}
