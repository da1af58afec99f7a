//! The store: a folder for each enrolled user, found by name or by uid.

use std::any::Any;
use std::path::{Path, PathBuf};

use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::records::enrollment::{Cache, Enrollment};
use mousedyn_flow::store::{self, Account, Fault, Found, Misfit};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::error::{Error, cannot, if_present};
use crate::folder::{Folder, Locked};
use crate::user::{self, Files, User};

pub const PATH: &str = "/var/lib/mousedyn";
/// Several times what the largest enrollment takes.
const ROOM: usize = 4 << 20;
const INDEX: &str = ".uid-";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'@');

#[derive(Debug)]
pub struct Store(PathBuf);

impl Store {
    /// Each use opens it afresh, and fails if it is missing or not trusted.
    pub fn at(path: &Path) -> Self {
        Self(path.to_owned())
    }

    /// Makes the store if there is none.
    pub fn create(path: &Path) -> Result<Self, Error> {
        Folder::create(path).map(|_| Self::at(path))
    }

    /// Whoever was enrolled under a name, whichever account has it now.
    pub fn user(&self, name: &str) -> Result<Option<User>, Error> {
        let folder = if_present(self.open()?.folder(&folder_name(name)))?;
        folder.map(User::new).transpose()
    }

    /// Stray files are nobody, and nor is a folder such as `lost+found` that no name would give.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        let root = self.open()?;
        let name = |folder: String| {
            let name = percent_decode_str(&folder).decode_utf8_lossy().into_owned();
            (folder_name(&name) == folder && !root.path(&folder).is_file()).then_some(name)
        };
        Ok(root.names()?.into_iter().filter_map(name).collect())
    }

    /// Gives the enrollment that is stored under `old` to this account. One that is stored under
    /// the account's name already takes the old name, as when two accounts have swapped names.
    pub fn rebind(&self, old: &str, account: Account<'_>) -> Result<(), Error> {
        let root = self.open()?;
        let (lock, from, to) = (root.lock()?, folder_name(old), folder_name(account.name));
        let moved = match root.path(&to).exists() {
            _ if from == to => Ok(()),
            true => lock.exchange(&from, &to),
            false => lock.rename(&from, &to),
        };
        moved.map_err(cannot("rename", &root.path(&from)))?;
        let user = User::new(root.folder(&to)?)?;
        let former = user.uid().ok().flatten().filter(|uid| *uid != account.uid);
        write_index(&lock, account)?;
        user.files()?.set_uid(account.uid)?;
        former.map_or(Ok(()), |uid| lock.remove(&index_name(uid)))
    }

    /// Works on a folder that is damaged or not trusted too. False if there was none.
    pub fn remove(&self, name: &str) -> Result<bool, Error> {
        let uid = self.user(name).ok().flatten().and_then(|u| u.uid().ok()?);
        let root = self.open()?;
        let lock = root.lock()?;
        let removed = if_present(lock.remove_folder(&folder_name(name)))?;
        if let Some(uid) = uid.filter(|uid| self.indexed(*uid).is_ok_and(|n| n == name)) {
            lock.remove(&index_name(uid))?;
        }
        Ok(removed.is_some())
    }

    /// The name under which a uid is enrolled. The index only spares reading every folder, which
    /// is done all the same where the index is wrong or has fewer entries than there are users.
    pub fn holder(&self, uid: u32) -> Result<Option<(String, User)>, Error> {
        let root = self.open()?;
        let (indexed, entries) = (if_present(root.read(&index_name(uid)))?, root.names()?);
        let count = |start| entries.iter().filter(|n| n.starts_with(start)).count();
        if indexed.is_none() && count(INDEX) >= entries.len() - count(".") {
            return Ok(None);
        }
        if let Some(name) = indexed.filter(|name| !name.is_empty())
            && let Some(user) = self.user(&name)?
            && !matches!(user.uid(), Ok(Some(other)) if other != uid)
        {
            return Ok(Some((name, user)));
        }
        // Someone else's folder that is not trusted must not keep this user out.
        let is_theirs = |name: &String| {
            let folder = root.folder(&folder_name(name));
            folder.is_ok_and(|folder| user::uid(&folder).is_ok_and(|bound| bound == Some(uid)))
        };
        let Some(name) = self.names()?.into_iter().find(is_theirs) else {
            return Ok(None);
        };
        Ok(self.user(&name)?.map(|user| (name, user)))
    }

    fn indexed(&self, uid: u32) -> Result<String, Error> {
        self.open()?.read(&index_name(uid))
    }

    pub(crate) fn open(&self) -> Result<Folder, Error> {
        Folder::open(&self.0)
    }
}

impl store::Store for Store {
    fn find(&self, account: Account<'_>) -> Result<Found<'_>, Fault> {
        let (name, uid) = (account.name.to_owned(), account.uid);
        let Some(user) = self.user(&name)? else {
            return Ok(self.holder(uid)?.map_or(Found::Nobody, |(old, user)| {
                Found::Renamed(Box::new(user), Misfit::Name { name, uid, old })
            }));
        };
        let is_indexed = self.indexed(uid).is_ok_and(|indexed| indexed == name);
        let is_whole = match user.uid() {
            Ok(Some(bound)) if bound == uid => is_indexed,
            // Format 1 has no uid, so the account that has the name now is the owner.
            Ok(None) => false,
            Err(Error::Invalid { .. }) if is_indexed => false,
            Ok(Some(_)) | Err(Error::Invalid { .. }) => {
                return Ok(Found::Namesake(Box::new(user), Misfit::Uid { name, uid }));
            }
            Err(error) => return Err(error.into()),
        };
        if !is_whole {
            // On a full disk it is done next time.
            drop(self.rebind(&name, account));
        }
        Ok(Found::Enrolled(Box::new(user)))
    }

    fn add(
        &self,
        account: Account<'_>,
        first: &Enrollment,
        cache: &Cache,
        codes: &Codes,
    ) -> Result<(), Fault> {
        let root = self.open()?;
        let lock = root.lock()?;
        // First, so that there is never a folder which its uid cannot find.
        write_index(&lock, account)?;
        lock.add_folder(&folder_name(account.name), |folder| {
            Files::fill(folder, account.uid, first, cache, codes)
        })
    }

    fn reserve(&self) -> Result<Box<dyn Any>, Fault> {
        Ok(Box::new(self.open()?.lock()?.reserve(ROOM)?))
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

/// A file that holds a name, so that finding a uid does not mean reading every folder.
fn index_name(uid: u32) -> String {
    format!("{INDEX}{uid}")
}

fn write_index(root: &Locked<'_>, account: Account<'_>) -> Result<(), Error> {
    root.replace(&index_name(account.uid), account.name)
}
