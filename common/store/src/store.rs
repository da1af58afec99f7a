//! The store: a folder for each enrolled user.

use std::fs::DirBuilder;
use std::io::ErrorKind;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::codes::Codes;
use crate::error::{Error, cannot, if_present};
use crate::folder::{Folder, Locked};
use crate::profile::Trained;
use crate::user::User;

pub const PATH: &str = "/var/lib/mousedyn";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'@');

/// Users go by the name of their account, as NSS gives it.
#[derive(Debug)]
pub struct Store(Folder);

impl Store {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Folder::open(path).map(Self)
    }

    /// Opens the store, making it first if there is none.
    pub fn create(path: &Path) -> Result<Self, Error> {
        match DirBuilder::new().mode(0o700).create(path) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                Err(cannot("make", path)(error))
            }
            _ => Self::open(path),
        }
    }

    /// `None` means not enrolled, and no error ever does.
    pub fn user(&self, name: &str) -> Result<Option<User>, Error> {
        let folder = if_present(self.0.folder(&folder_name(name)))?;
        folder.map(User::new).transpose()
    }

    pub fn names(&self) -> Result<Vec<String>, Error> {
        let decode = |name: &String| percent_decode_str(name).decode_utf8_lossy().into_owned();
        Ok(self.0.names()?.iter().map(decode).collect())
    }

    /// A first enrollment. It never replaces one, so a password alone cannot.
    pub fn add(&self, name: &str, trained: &Trained, codes: &Codes) -> Result<(), Error> {
        let fill = |folder: &Locked<'_>| User::fill(folder, trained, codes);
        self.0.lock()?.add_folder(&folder_name(name), fill)
    }

    /// Works on a folder that is damaged or not trusted too. False if there was none.
    pub fn remove(&self, name: &str) -> Result<bool, Error> {
        let removed = self.0.lock()?.remove_folder(&folder_name(name));
        Ok(if_present(removed)?.is_some())
    }
}

/// Never a path, a draft, `.` or `..`, and never the same for two names.
pub fn folder_name(user: &str) -> String {
    let encoded = utf8_percent_encode(user, ESCAPED).to_string();
    match encoded.strip_prefix('.') {
        Some(rest) => format!("%2E{rest}"),
        None => encoded,
    }
}
