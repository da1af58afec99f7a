//! A trusted folder, and the ways to change it that survive a crash.

use std::fs::{DirBuilder, File, TryLockError};
use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::os::unix::fs::{DirBuilderExt, FileExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{AtFlags, Dir, Mode, OFlags, RenameFlags};
use rustix::process::{Resource, getrlimit};
use serde::de::DeserializeOwned;

use crate::error::{Error, cannot, if_present};
use crate::format::STORE;
use crate::trust::{self, Class};

/// No file in the store comes near this.
pub const MOST_BYTES: usize = 16 << 20;
const DRAFT: &str = ".draft-file";
const DRAFT_FOLDER: &str = ".draft";
const OUTGOING: &str = ".outgoing";
const SWAPPED_BLOCK: usize = 64 << 10;

#[derive(Debug)]
pub struct Folder {
    file: File,
    path: PathBuf,
}

/// The right to change a folder. It ends on drop, or with the process.
pub struct Locked<'a>(&'a Folder);

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = trust::open_path(path, Class::Folder)?;
        let path = path.to_owned();
        Ok(Self { file, path })
    }

    /// Opens the folder, making it first if there is none.
    pub fn create(path: &Path) -> Result<Self, Error> {
        match DirBuilder::new().mode(0o700).create(path) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                Err(cannot("make", path)(error))
            }
            _ => Self::open(path),
        }
    }

    pub fn folder(&self, name: &str) -> Result<Self, Error> {
        let file = self.entry(name, Class::Folder)?;
        let path = self.path(name);
        Ok(Self { file, path })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn entry(&self, name: &str, class: Class) -> Result<File, Error> {
        trust::open(&self.file, name.as_ref(), &self.path(name), class)
    }

    pub fn read(&self, name: &str) -> Result<String, Error> {
        let file = self.entry(name, Class::Secret)?;
        trust::read(&file, &self.path(name), MOST_BYTES)
    }

    /// Reads a file in the store's format. `cure` tells how to replace a damaged one.
    pub(crate) fn decode<T: DeserializeOwned>(&self, name: &str, cure: &str) -> Result<T, Error> {
        STORE.decode(&self.read(name)?, &self.path(name), cure)
    }

    /// The names are sorted, and come with the hidden ones.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        let mut names = Vec::new();
        for entry in Dir::read_from(&self.file).map_err(cannot("list", &self.path))? {
            let entry = entry.map_err(cannot("list", &self.path))?;
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
        names.retain(|name| name != "." && name != "..");
        names.sort();
        Ok(names)
    }

    /// Gives up after a while, since a process may be stopped while it holds the lock.
    pub fn lock(&self) -> Result<Locked<'_>, Error> {
        for _ in 0..500 {
            match self.file.try_lock() {
                Ok(()) => return Ok(Locked(self)),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
                Err(TryLockError::Error(cause)) => return Err(cannot("lock", &self.path)(cause)),
            }
        }
        let cause = io::Error::other("another login holds it");
        Err(cannot("lock", &self.path)(cause))
    }
}

impl Locked<'_> {
    /// Afterwards the file is wholly old or wholly new.
    pub fn replace(&self, name: &str, text: &str) -> Result<(), Error> {
        let write = || {
            self.write(DRAFT, text.as_bytes())?.sync_all()?;
            self.rename(DRAFT, name)
        };
        let written = write().map_err(cannot("write", &self.path(name)));
        written.inspect_err(|_| drop(self.unlink(DRAFT)))
    }

    /// As [`Self::replace`], and it works on a full disk: the file trades places with a spare
    /// one, whose blocks are allotted already. The text is padded with spaces to keep them.
    pub fn swap(&self, name: &str, text: &str) -> Result<(), Error> {
        let spare = spare(name);
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize(text.len().next_multiple_of(SWAPPED_BLOCK), b' ');
        let swap = || {
            self.write(&spare, &bytes)?.sync_all()?;
            drop(self.unlink(OUTGOING));
            let _ = rustix::fs::linkat(&self.file, name, &self.file, OUTGOING, AtFlags::empty());
            self.rename(&spare, name)
        };
        swap().map_err(cannot("write", &self.path(name)))?;
        // If there is no spare after this, the next swap makes one.
        let _ = rustix::fs::renameat(&self.file, OUTGOING, &self.file, &spare);
        bytes.fill(b' ');
        drop(self.write(&spare, &bytes));
        Ok(())
    }

    /// Takes up room on the disk until the file is dropped.
    pub fn reserve(&self, bytes: usize) -> Result<File, Error> {
        let taken = self.write(".room", &vec![b' '; bytes]);
        let taken = taken.and_then(|file| file.sync_all().map(|()| file));
        drop(self.unlink(".room"));
        taken.map_err(cannot("write in", &self.0.path))
    }

    /// Writes over a file of the same length, which needs no free space on the disk.
    ///
    /// The change must lie within one sector, which disks write whole.
    pub fn overwrite(&self, name: &str, text: &str) -> Result<(), Error> {
        let same_length = |file: &File| file.metadata().is_ok_and(|m| m.len() == text.len() as u64);
        let Some(file) = if_present(self.entry(name, Class::Counter))?.filter(same_length) else {
            return self.replace(name, text);
        };
        let write = || {
            within_limit(text.len())?;
            file.write_all_at(text.as_bytes(), 0)?;
            file.sync_data()
        };
        write().map_err(cannot("write", &self.path(name)))
    }

    pub fn remove(&self, name: &str) -> Result<(), Error> {
        drop(self.unlink(&spare(name)));
        let removed = self.unlink(name).and_then(|()| self.file.sync_all());
        if_present(removed.map_err(cannot("remove", &self.path(name)))).map(drop)
    }

    /// Makes a folder that appears with all its files or not at all. Fails if there is one.
    pub fn add_folder<E: From<Error>>(
        &self,
        name: &str,
        fill: impl FnOnce(Locked<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.discard_draft_folder()?;
        let path = self.path(name);
        let add = || {
            let made = rustix::fs::mkdirat(&self.file, DRAFT_FOLDER, Mode::RWXU);
            made.map_err(cannot("make", &path))?;
            // This undoes an odd umask. A confined process may not, and has set its own.
            let _ = rustix::fs::chmodat(&self.file, DRAFT_FOLDER, Mode::RWXU, AtFlags::empty());
            fill(self.folder(DRAFT_FOLDER)?.lock()?)?;
            let moved = self.rename(DRAFT_FOLDER, name);
            Ok(moved.map_err(cannot("make", &path))?)
        };
        add().inspect_err(|_| drop(self.discard_draft_folder()))
    }

    /// The folder is gone at once, so that no login sees a part of it.
    pub fn remove_folder(&self, name: &str) -> Result<(), Error> {
        self.discard_draft_folder()?;
        let moved = self.rename(name, DRAFT_FOLDER);
        moved.map_err(cannot("remove", &self.0.path(name)))?;
        self.discard_draft_folder()
    }

    fn discard_draft_folder(&self) -> Result<(), Error> {
        let path = self.path(DRAFT_FOLDER);
        let removed = match std::fs::remove_dir_all(&path) {
            Err(error) if error.kind() == ErrorKind::NotADirectory => std::fs::remove_file(&path),
            other => other,
        };
        if_present(removed.map_err(cannot("remove", &path))).map(drop)
    }

    pub fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        rustix::fs::renameat(&self.file, from, &self.file, to)?;
        self.file.sync_all()
    }

    pub fn exchange(&self, one: &str, other: &str) -> io::Result<()> {
        rustix::fs::renameat_with(&self.file, one, &self.file, other, RenameFlags::EXCHANGE)?;
        self.file.sync_all()
    }

    /// Writes over what the file had, and so uses its blocks again.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<File> {
        within_limit(bytes.len())?;
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let mode = Mode::RUSR | Mode::WUSR;
        let file = File::from(rustix::fs::openat(&self.file, name, flags, mode)?);
        // The umask is the caller's.
        rustix::fs::fchmod(&file, mode)?;
        file.write_all_at(bytes, 0)?;
        file.set_len(bytes.len() as u64)?;
        Ok(file)
    }

    fn unlink(&self, name: &str) -> io::Result<()> {
        Ok(rustix::fs::unlinkat(&self.file, name, AtFlags::empty())?)
    }
}

impl Deref for Locked<'_> {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        self.0
    }
}

impl Drop for Locked<'_> {
    fn drop(&mut self) {
        drop(self.0.file.unlock());
    }
}

fn spare(name: &str) -> String {
    format!(".{name}.spare")
}

/// Writing past `ulimit -f` would kill the process.
pub fn within_limit(length: usize) -> io::Result<()> {
    match getrlimit(Resource::Fsize).current {
        Some(limit) if limit < length as u64 => Err(io::Error::new(
            ErrorKind::FileTooLarge,
            "the limit on file size (ulimit -f) is too low",
        )),
        _ => Ok(()),
    }
}
