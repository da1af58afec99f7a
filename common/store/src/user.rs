//! One enrolled user's files.

use std::io::Read;

use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::records::enrollment::{Cache, Enrollment, Sealable, Summary};
use mousedyn_flow::records::history::History;
use mousedyn_flow::records::seen::Seen;
use mousedyn_flow::records::slot::Slot;
use mousedyn_flow::records::tries::Tries;
use mousedyn_flow::store::{self, Fault, Records};
use mousedyn_model::template::Template;
use serde::{Deserialize, Serialize};

use crate::error::{Error, cannot, if_present};
use crate::folder::{self, Folder, Locked};
use crate::format::STORE;
use crate::trust::Class;

const ACCOUNT: &str = "account.toml";
const CODES: &str = "codes.toml";
const TRIES: &str = "tries.toml";
const SEEN: &str = "seen.toml";
const HISTORY: &str = "history.toml";

/// The count's file is always one sector long, so that it can be changed on a full disk.
const SECTOR: usize = 512;
/// A template's own text follows its head as a table, and is cut off so that it is parsed once.
const TABLE: &str = "\n[template]\n";
/// Enough for the head of a template, unless its pointers have very odd names.
const HEAD_BYTES: u64 = 2048;
const RESET: &str = "mend it with `mousedyn reset`";

#[derive(Debug)]
pub struct User(Folder);

/// A user's files, which no other process uses meanwhile.
pub struct Files<'a>(Locked<'a>);

#[derive(Serialize, Deserialize)]
struct Binding {
    uid: u32,
}

#[derive(Serialize, Deserialize)]
struct Head {
    /// The length of the file of movements that the summary describes.
    bytes: u64,
    summary: Summary,
}

impl User {
    /// Files that are not ours are never read, so they need not be trusted.
    pub(crate) fn new(folder: Folder) -> Result<Self, Error> {
        let is_ours = |name: &String| {
            let of_slot = |slot| [template_name(slot), movements_name(slot)].contains(name);
            [ACCOUNT, CODES, TRIES, SEEN, HISTORY].contains(&name.as_str())
                || Slot::all().any(of_slot)
        };
        for name in folder.names()?.into_iter().filter(is_ours) {
            // Any other fault is met where the file is used, and leaves the rest usable.
            if let Err(error @ Error::Untrusted { .. }) = folder.entry(&name, Class::Secret) {
                return Err(error);
            }
        }
        Ok(Self(folder))
    }

    pub fn files(&self) -> Result<Files<'_>, Error> {
        self.0.lock().map(Files)
    }

    /// The uid of the account which enrolled. `None` in format 1.
    pub fn uid(&self) -> Result<Option<u32>, Error> {
        uid(&self.0)
    }
}

impl store::User for User {
    fn lock(&self) -> Result<Box<dyn Records + '_>, Fault> {
        Ok(Box::new(self.files()?))
    }
}

impl<'a> Files<'a> {
    pub(crate) fn fill(
        folder: Locked<'a>,
        uid: u32,
        first: &Enrollment,
        cache: &Cache,
        codes: &Codes,
    ) -> Result<(), Fault> {
        let files = Self(folder);
        files.set_uid(uid)?;
        files.set_enrollment(first)?;
        files.set_cache(cache)?;
        files.set_codes(codes)?;
        files.set_seen(&Seen::default())?;
        files.set_tries(&Tries::default())
    }

    pub(crate) fn set_uid(&self, uid: u32) -> Result<(), Error> {
        self.0.replace(ACCOUNT, &STORE.encode(&Binding { uid }))
    }

    fn bytes(&self, slot: Slot) -> Option<u64> {
        let file = self.0.entry(&movements_name(slot), Class::Secret).ok()?;
        Some(file.metadata().ok()?.len())
    }
}

impl Records for Files<'_> {
    fn check_writable(&self) -> Result<(), Fault> {
        folder::within_limit(4 * SECTOR).map_err(cannot("write", &self.0.path(TRIES)))?;
        if_present(self.0.entry(TRIES, Class::Counter))?;
        Ok(())
    }

    fn tries(&self) -> Result<Tries, Fault> {
        Ok(self.0.decode(TRIES, RESET)?)
    }

    fn set_tries(&self, tries: &Tries) -> Result<(), Fault> {
        let text = format!("{:1$}\n", STORE.encode(tries).as_str(), SECTOR - 1);
        Ok(self.0.overwrite(TRIES, &text)?)
    }

    fn codes(&self) -> Result<Codes, Fault> {
        Ok(self
            .0
            .decode(CODES, "make new codes with `mousedyn codes`")?)
    }

    /// Spending a code changes one byte, which is safe to do in place. New codes are not.
    fn set_codes(&self, codes: &Codes) -> Result<(), Fault> {
        let old = self.0.read(CODES).unwrap_or_default();
        let new = STORE.encode(codes);
        match old.bytes().zip(new.bytes()).filter(|(a, b)| a != b).count() {
            1 => Ok(self.0.overwrite(CODES, &new)?),
            _ => Ok(self.0.replace(CODES, &new)?),
        }
    }

    fn seen(&self) -> Result<Seen, Fault> {
        Ok(if_present(self.0.decode(SEEN, RESET))?.unwrap_or_default())
    }

    fn set_seen(&self, seen: &Seen) -> Result<(), Fault> {
        // Its strings are all Base64, which parses several times as fast between single quotes.
        Ok(self.0.swap(SEEN, &STORE.encode(seen).replace('"', "'"))?)
    }

    fn history(&self) -> Result<History, Fault> {
        let history = self.0.decode(HISTORY, "the next login replaces it");
        Ok(if_present(history)?.unwrap_or_default())
    }

    fn set_history(&self, history: &History) -> Result<(), Fault> {
        Ok(self.0.replace(HISTORY, &STORE.encode(history))?)
    }

    fn slots(&self) -> Result<Vec<Slot>, Fault> {
        let names = self.0.names()?;
        let is_enrolled = |slot: &Slot| {
            names.contains(&movements_name(*slot)) || names.contains(&template_name(*slot))
        };
        Ok(Slot::all().filter(is_enrolled).collect())
    }

    fn enrollment(&self, slot: Slot) -> Result<Enrollment, Fault> {
        let cure = "enroll again with `mousedyn enroll`";
        let stored = self.0.decode(&movements_name(slot), cure)?;
        let (device, index) = (slot.kind, slot.index);
        Ok(Enrollment {
            device,
            index,
            ..stored
        })
    }

    /// A sealed enrollment also holds what was seen, which must be written even on a full disk.
    fn set_enrollment(&self, enrollment: &Enrollment) -> Result<(), Fault> {
        let name = movements_name(enrollment.slot());
        let text = STORE.encode(enrollment);
        match enrollment.journal {
            Sealable::Open(_) => Ok(self.0.replace(&name, &text)?),
            Sealable::Sealed(_) => Ok(self.0.swap(&name, &text)?),
        }
    }

    /// The template goes first: without it the device is still whole, and can be removed again.
    fn remove_enrollment(&self, slot: Slot) -> Result<(), Fault> {
        self.0.remove(&template_name(slot))?;
        Ok(self.0.remove(&movements_name(slot))?)
    }

    fn cache(&self, slot: Slot) -> Option<Cache> {
        let text = self.0.read(&template_name(slot)).ok()?;
        let (Head { bytes, summary }, template) = split(&text)?;
        // A crash can leave a template behind its movements. If those are damaged, it is all there is.
        if self.bytes(slot) != Some(bytes) && self.enrollment(slot).is_ok() {
            return None;
        }
        let template = Sealable::Open(Template::from_toml(template).ok()?.into());
        (summary.slot() == slot).then_some(Cache { summary, template })
    }

    /// Reads only the start of a template. `None` where that may not be up to date.
    fn summary(&self, slot: Slot) -> Option<Summary> {
        let file = self.0.entry(&template_name(slot), Class::Secret).ok()?;
        let mut start = Vec::new();
        file.take(HEAD_BYTES).read_to_end(&mut start).ok()?;
        let (Head { bytes, summary }, _) = split(&String::from_utf8_lossy(&start))?;
        (self.bytes(slot) == Some(bytes) && summary.slot() == slot).then_some(summary)
    }

    fn set_cache(&self, Cache { summary, template }: &Cache) -> Result<(), Fault> {
        let name = template_name(summary.slot());
        let mut text = STORE.encode(&Head {
            bytes: self.bytes(summary.slot()).unwrap_or(0),
            summary: summary.clone(),
        });
        text.push_str(TABLE);
        if let Sealable::Open(template) = template {
            text.push_str(&template.to_toml());
        } else if self.0.read(&name).is_ok_and(|old| old == text) {
            return Ok(());
        }
        let written = self.0.replace(&name, &text);
        Ok(written.inspect_err(|_| drop(self.0.remove(&name)))?)
    }
}

pub fn uid(folder: &Folder) -> Result<Option<u32>, Error> {
    let binding = folder.decode(ACCOUNT, "mend it with `mousedyn rebind`");
    Ok(if_present(binding)?.map(|Binding { uid }| uid))
}

fn split(text: &str) -> Option<(Head, &str)> {
    // A pointer's name in the head can hold any text, but a template holds no bracket.
    let (head, table) = text.split_at_checked(text.rfind('[')?.checked_sub(1)?)?;
    let template = table.strip_prefix(TABLE)?;
    Some((STORE.decode(head, "".as_ref(), "").ok()?, template))
}

fn template_name(slot: Slot) -> String {
    format!("{slot}.template.toml")
}

fn movements_name(slot: Slot) -> String {
    format!("{slot}.movements.toml")
}
