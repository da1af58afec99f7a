//! What `mousedyn-watch vouch` tells the daemon, through a file in /run that only root can write.

use mousedyn_store::Error;
use mousedyn_store::folder::Folder;
use serde::{Deserialize, Serialize};

use crate::format::FORMAT;

const FILE: &str = "vouch.toml";

/// Root's word that an alarm was raised by the owner's own work.
#[derive(Debug, Serialize, Deserialize)]
pub struct Vouch {
    pub user: String,
    /// The user's count of alarms as root saw it, so that a later alarm is not vouched for unseen.
    pub alarms: u32,
}

impl Vouch {
    pub fn send(&self, folder: &Folder) -> Result<(), Error> {
        folder.lock()?.replace(FILE, &FORMAT.encode(self))
    }

    pub(super) fn take(folder: &Folder) -> Result<Option<Self>, Error> {
        let text = match folder.read(FILE) {
            Err(Error::Missing(_)) => return Ok(None),
            text => text,
        };
        folder.lock()?.remove(FILE)?;
        let cure = "run `mousedyn-watch vouch` again";
        FORMAT.decode(&text?, &folder.path(FILE), cure).map(Some)
    }
}
