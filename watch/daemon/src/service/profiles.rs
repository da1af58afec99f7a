//! /var/lib/mousedyn-watch: a file for each user who is watched.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use mousedyn_store::folder::Folder;
use mousedyn_store::trust::Class;
use mousedyn_store::{Error, folder_name};
use mousedyn_system::account::Account;

use crate::format::FORMAT;
use crate::watcher::Profile;

pub(super) const PATH: &str = "/var/lib/mousedyn-watch";

pub struct Profiles(Folder);

/// Changes whenever a file is replaced or removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp(Option<(u64, i64, i64)>);

impl Profiles {
    pub fn system() -> Result<Self, Error> {
        Self::open(PATH.as_ref())
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        Folder::open(path).map(Self)
    }

    /// `None` for a user of whom nothing is known.
    pub fn load(&self, account: &Account) -> Result<Option<Profile>, Error> {
        let name = name(account.name());
        let cure = "run `mousedyn-watch forget` for that user";
        match self.0.read(&name) {
            Err(Error::Missing(_)) => Ok(None),
            text => FORMAT.decode(&text?, &self.0.path(&name), cure).map(Some),
        }
    }

    pub fn save(&self, account: &Account, profile: &Profile) -> Result<(), Error> {
        self.0
            .lock()?
            .replace(&name(account.name()), &FORMAT.encode(profile))
    }

    /// Takes a name, since the account may be gone. Says whether there was a profile.
    pub fn remove(&self, user: &str) -> Result<bool, Error> {
        let (lock, name) = (self.0.lock()?, name(user));
        let was_there = self.0.names()?.contains(&name);
        lock.remove(&name).map(|()| was_there)
    }

    pub fn stamp(&self, account: &Account) -> Stamp {
        let file = self.0.entry(&name(account.name()), Class::Secret).ok();
        let found = file.and_then(|file| file.metadata().ok());
        Stamp(found.map(|found| (found.ino(), found.mtime(), found.mtime_nsec())))
    }
}

fn name(user: &str) -> String {
    folder_name(user) + ".toml"
}
