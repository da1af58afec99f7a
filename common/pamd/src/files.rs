//! The files that libpam reads, and changes to them that are planned but not yet made.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::FOLDER;
use crate::error::{Error, Result};

const VENDOR_FOLDERS: [&str; 2] = ["/usr/lib/pam.d", "/usr/etc/pam.d"];
const PROGRAMS: [&str; 6] = [
    "/usr/bin",
    "/usr/sbin",
    "/usr/local/bin",
    "/usr/local/sbin",
    "/bin",
    "/sbin",
];
/// Their `libexec`, or that of an architecture's folder in them, has programs too.
const LIBRARIES: [&str; 3] = ["/usr", "/usr/lib", "/usr/lib64"];
/// How the part after a dot begins in the name of a backup, or of a package manager's leavings.
const LEAVINGS: [&str; 8] = [
    "before-mousedyn",
    "dpkg-",
    "ucf-",
    "rpm",
    "pac",
    "bak",
    "old",
    "orig",
];

/// Files are named as in an `include`: by a service's name, or by an absolute path.
#[derive(Clone)]
pub struct Files {
    root: PathBuf,
    /// `None` for a file that is to be deleted.
    planned: BTreeMap<PathBuf, Option<String>>,
}

/// `None` stands for no file.
#[derive(PartialEq)]
pub struct Change {
    pub path: PathBuf,
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Files {
    pub fn installed() -> Self {
        Self::under("/".as_ref())
    }

    pub fn under(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            planned: BTreeMap::new(),
        }
    }

    /// Every service that has a file.
    pub fn services(&self) -> BTreeSet<String> {
        let folders = [FOLDER].into_iter().chain(VENDOR_FOLDERS);
        let paths = folders.flat_map(|folder| entries(self.path(folder)));
        let name = |path: PathBuf| Some(path.file_name()?.to_str()?.to_owned());
        let is_service = |path: &&PathBuf| path.parent() == Some(&self.path(FOLDER));
        let planned = self.planned.keys().filter(is_service).cloned();
        let names = paths
            .filter(|path| path.is_file())
            .chain(planned)
            .filter_map(name);
        let names: BTreeSet<_> = names.collect();
        let is_backup = |name: &str| {
            let is_leaving = |part: &str| LEAVINGS.iter().any(|start| part.starts_with(start));
            name.contains('~')
                || name.split_once('.').is_some_and(|(stem, rest)| {
                    stem.is_empty() || names.contains(stem) || rest.split('.').any(is_leaving)
                })
        };
        names
            .iter()
            .filter(|name| !is_backup(name))
            .cloned()
            .collect()
    }

    pub fn has_program(&self, name: &str) -> bool {
        let by_architecture = entries(self.path("/usr/lib"));
        let mut folders = Vec::from(LIBRARIES.map(|folder| self.path(folder)));
        folders.extend(by_architecture.filter(|path| path.to_string_lossy().contains("-linux-")));
        folders.extend(folders.clone().iter().map(|folder| folder.join("libexec")));
        folders.extend(PROGRAMS.map(|folder| self.path(folder)));
        folders.iter().any(|folder| folder.join(name).is_file())
    }

    /// Every place in which libpam looks for the file.
    pub(crate) fn places(&self, name: &str) -> [PathBuf; 3] {
        let [one, other] = VENDOR_FOLDERS.map(|folder| self.path(folder).join(name));
        [self.path(name), one, other]
    }

    /// The file that libpam would take.
    pub fn read(&self, name: &str) -> Result<Option<String>> {
        match self.read_own(name)? {
            None => self.read_vendors(name),
            text => Ok(text),
        }
    }

    /// The administrator's file, in /etc.
    pub fn read_own(&self, name: &str) -> Result<Option<String>> {
        let path = self.path(name);
        let target = path.canonicalize().unwrap_or_else(|_| path.clone());
        match self.planned.get(&path).or(self.planned.get(&target)) {
            Some(text) => Ok(text.clone()),
            None => read(&path),
        }
    }

    pub fn read_vendors(&self, name: &str) -> Result<Option<String>> {
        let texts = VENDOR_FOLDERS.map(|folder| read(&self.path(folder).join(name)));
        texts.into_iter().find_map(Result::transpose).transpose()
    }

    pub fn is_link(&self, name: &str) -> bool {
        self.path(name).is_symlink()
    }

    pub fn plan(&mut self, name: &str, text: Option<String>) -> Result<()> {
        if self.read_own(name)? != text {
            if self.is_link(name) {
                return Err(Error::Link);
            }
            if text
                .as_ref()
                .is_some_and(|text| text.contains(char::REPLACEMENT_CHARACTER))
            {
                return Err(Error::NotUtf8);
            }
            self.planned.insert(self.path(name), text);
        }
        Ok(())
    }

    /// In an order in which no service ever names a file that is not there.
    pub fn changes(&self) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for (path, new) in self.planned.clone() {
            let old = read(&path)?;
            if old != new {
                changes.push(Change { path, old, new });
            }
        }
        // Backwards by name, the gate comes after the probe that it names.
        changes.reverse();
        changes.sort_by_key(|change| match (change.is_service(), &change.new) {
            (false, Some(_)) => 0,
            (true, _) => 1,
            (false, None) => 2,
        });
        Ok(changes)
    }

    fn path(&self, name: &str) -> PathBuf {
        let path = Path::new(FOLDER).join(name);
        self.root.join(path.strip_prefix("/").unwrap_or(&path))
    }
}

impl Change {
    pub fn is_service(&self) -> bool {
        let is_in_folder = self.path.parent().is_some_and(|to| to.ends_with("pam.d"));
        is_in_folder && !self.path.to_string_lossy().ends_with(&backup(""))
    }
}

pub fn backup(service: &str) -> String {
    format!("{service}.before-mousedyn")
}

/// The paths in a folder, or none if it cannot be read.
pub fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn read(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::Unreadable {
            path: path.to_owned(),
            cause,
        }),
    }
}
