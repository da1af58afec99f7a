//! One enrolled user's files.

mod templates;

use mousedyn_model::replay::Fingerprint;
use mousedyn_model::text::single_quoted;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::codes::{Codes, Spent};
use crate::error::{Error, cannot, if_present};
use crate::folder::{self, Folder, Locked};
use crate::format;
use crate::history::History;
use crate::profile::Trained;
use crate::tries::Tries;
use crate::trust::Class;

const CODES: &str = "codes.toml";
const TRIES: &str = "tries.toml";
const SEEN: &str = "seen.toml";
const HISTORY: &str = "history.toml";

/// The count's file is always one sector long, so that it can be changed on a full disk.
const SECTOR: usize = 512;
/// About a hundred logins, or half that with gaze.
const MOST_SEEN: usize = 1000;

#[derive(Debug)]
pub struct User(Folder);

#[derive(Default, Serialize, Deserialize)]
struct Seen {
    #[serde(with = "mousedyn_model::packed")]
    movements: Vec<Fingerprint>,
}

impl User {
    pub(crate) fn new(folder: Folder) -> Result<Self, Error> {
        for name in folder.names()? {
            // Any other fault is met where the file is used, and leaves the rest usable.
            if let Err(error @ Error::Untrusted { .. }) = folder.entry(&name, Class::Secret) {
                return Err(error);
            }
        }
        Ok(Self(folder))
    }

    pub(crate) fn fill(folder: &Locked<'_>, trained: &Trained, codes: &Codes) -> Result<(), Error> {
        templates::write(folder, trained)?;
        folder.replace(CODES, &format::encode(codes))?;
        write_tries(folder, Tries::default())
    }

    /// Fails where a try could not be counted, or a code not spent.
    pub fn check_writable(&self) -> Result<(), Error> {
        folder::within_limit(4 * SECTOR).map_err(cannot("write", &self.0.path(TRIES)))?;
        if_present(self.0.entry(TRIES, Class::Counter)).map(drop)
    }

    pub fn tries(&self) -> Result<Tries, Error> {
        let _lock = self.0.lock()?;
        self.read_tries()
    }

    /// Any change is on disk by the time this returns.
    pub fn change_tries<T>(&self, change: impl FnOnce(&mut Tries) -> T) -> Result<T, Error> {
        let lock = self.0.lock()?;
        let before = self.read_tries()?;
        let mut tries = before;
        let result = change(&mut tries);
        if tries != before {
            write_tries(&lock, tries)?;
        }
        Ok(result)
    }

    /// Also mends a count that is damaged or missing.
    pub fn end_wait(&self) -> Result<(), Error> {
        let lock = self.0.lock()?;
        let mut tries = self.read_tries().unwrap_or_default();
        tries.end_wait();
        write_tries(&lock, tries)
    }

    pub fn codes(&self) -> Result<Codes, Error> {
        self.read(CODES, "make new codes with `mousedyn codes`")
    }

    /// False also where the file is damaged, since new codes mend that too.
    pub fn has_codes(&self) -> bool {
        self.codes().is_ok_and(|codes| codes.left() > 0)
    }

    pub fn replace_codes(&self, codes: &Codes) -> Result<(), Error> {
        self.0.lock()?.replace(CODES, &format::encode(codes))
    }

    /// `None` for a code that is wrong or used.
    pub fn spend(&self, typed: &str) -> Result<Option<Spent>, Error> {
        let lock = self.0.lock()?;
        let mut codes = self.codes()?;
        let spent = codes.spend(typed);
        if spent.is_some() {
            lock.overwrite(CODES, &format::encode(&codes))?;
        }
        Ok(spent)
    }

    /// The movements of the latest logins, which must not come again.
    pub fn seen(&self) -> Result<Vec<Fingerprint>, Error> {
        let seen: Option<Seen> = if_present(self.read(SEEN, "the next login replaces it"))?;
        Ok(seen.unwrap_or_default().movements)
    }

    pub fn add_seen(&self, made: &[Fingerprint]) -> Result<(), Error> {
        let lock = self.0.lock()?;
        let mut movements = self.seen().unwrap_or_default();
        remember(&mut movements, made);
        lock.replace(SEEN, &single_quoted(&format::encode(&Seen { movements })))
    }

    pub fn history(&self) -> Result<History, Error> {
        Ok(if_present(self.read(HISTORY, "the next login replaces it"))?.unwrap_or_default())
    }

    pub fn add_verdict(&self, now: u64, has_passed: bool) -> Result<(), Error> {
        let lock = self.0.lock()?;
        let mut history = self.history().unwrap_or_default();
        history.add(now, has_passed);
        lock.replace(HISTORY, &format::encode(&history))
    }

    fn read_tries(&self) -> Result<Tries, Error> {
        self.read(TRIES, "mend it with `mousedyn reset`")
    }

    fn read<T: DeserializeOwned>(&self, name: &str, cure: &str) -> Result<T, Error> {
        format::decode(&self.0.read(name)?, &self.0.path(name), cure)
    }
}

fn remember(seen: &mut Vec<Fingerprint>, made: &[Fingerprint]) {
    seen.extend_from_slice(made);
    seen.drain(..seen.len().saturating_sub(MOST_SEEN));
}

fn write_tries(folder: &Locked<'_>, tries: Tries) -> Result<(), Error> {
    let text = format!("{:1$}\n", format::encode(&tries).as_str(), SECTOR - 1);
    folder.overwrite(TRIES, &text)
}
