//! The one way that files are opened: only if nobody but root could have written them.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::os::fd::AsFd;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags, Stat, fstat, openat, statat};

use crate::error::{Error, Rule, cannot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Anyone may read it.
    Settings,
    Secret,
    /// A secret that is changed in place.
    Counter,
    Folder,
    Ancestor,
}

/// Opens a path, after checking every folder on the way to it.
pub fn open_path(path: &Path, class: Class) -> Result<File, Error> {
    let path = std::path::absolute(path).map_err(cannot("find", path))?;
    let parent = path.parent().unwrap_or(&path);
    let real = parent.canonicalize().map_err(cannot("find", &path))?;
    let behind_links = real.ancestors().filter(|_| real != parent);
    for ancestor in parent.ancestors().chain(behind_links) {
        let found = rustix::fs::stat(ancestor).map_err(cannot("look at", ancestor))?;
        check(&found, ancestor, Class::Ancestor)?;
    }
    open(CWD, &path, &path, class)
}

/// Opens `name` in a trusted folder. `path` is only for errors.
pub fn open(folder: impl AsFd, name: &Path, path: &Path, class: Class) -> Result<File, Error> {
    // Looked at first, because opening a device or a pipe is itself an act.
    let found = statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW);
    check(&found.map_err(cannot("open", path))?, path, class)?;
    let (action, access) = match class {
        Class::Counter => ("write", OFlags::RDWR),
        _ => ("open", OFlags::RDONLY),
    };
    let flags = access | OFlags::NOFOLLOW | OFlags::CLOEXEC | OFlags::NONBLOCK;
    let file = openat(folder, name, flags, Mode::empty()).map_err(cannot(action, path))?;
    check(&fstat(&file).map_err(cannot("open", path))?, path, class)?;
    Ok(file.into())
}

/// The whole text, or a refusal as soon as it passes `most` bytes.
pub fn read(file: &File, path: &Path, most: usize) -> Result<String, Error> {
    let length = file.metadata().map_err(cannot("read", path))?.len();
    if length > most as u64 {
        let why = format!("it is larger than the limit of {} KiB", most >> 10);
        return Err(Error::invalid(path, why));
    }
    let mut text = String::with_capacity(length as usize + 1);
    match file.take(length).read_to_string(&mut text) {
        Ok(_) => Ok(text),
        Err(error) if error.kind() == ErrorKind::InvalidData => {
            Err(Error::invalid(path, "it is not UTF-8 text"))
        }
        Err(error) => Err(cannot("read", path)(error)),
    }
}

fn check(found: &Stat, path: &Path, class: Class) -> Result<(), Error> {
    broken_rule(found, class).map_or(Ok(()), |rule| {
        let path = path.to_owned();
        Err(Error::Untrusted { path, rule })
    })
}

fn broken_rule(found: &Stat, class: Class) -> Option<Rule> {
    let mode = found.st_mode & 0o7777;
    let is_sticky = mode & 0o1000 != 0;
    let (kind, name, forbidden) = match class {
        Class::Settings => (FileType::RegularFile, "file", 0o022),
        Class::Secret | Class::Counter => (FileType::RegularFile, "file", 0o077),
        Class::Folder => (FileType::Directory, "folder", 0o077),
        // In a sticky folder nobody can replace what is root's.
        Class::Ancestor if is_sticky => (FileType::Directory, "folder", 0),
        Class::Ancestor => (FileType::Directory, "folder", 0o022),
    };
    // A process that is not root can be fooled only by its own user, who has no need to.
    let owners = [0, rustix::process::geteuid().as_raw()];
    match FileType::from_raw_mode(found.st_mode) {
        FileType::Symlink => Some(Rule::Link),
        other if other != kind => Some(Rule::Type(name)),
        _ if !owners.contains(&found.st_uid) => Some(Rule::Owner(found.st_uid)),
        _ if mode & forbidden != 0 => Some(Rule::Mode {
            found: mode,
            wanted: mode & !forbidden,
        }),
        _ => None,
    }
}
