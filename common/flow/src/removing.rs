//! Root removes a user or one of their devices, and leaves a record for other machines.

use crate::keeping;
use crate::records::history::Happening;
use crate::records::removals::{Mark, Removal, Removals};
use crate::records::slot::Slot;
use crate::store::{Fault, Records, Store, User};

/// The store as root's commands use it: by name, also for accounts that are gone.
pub trait Roster: Store {
    fn stored(&self, name: &str) -> Result<Option<Box<dyn User + '_>>, Fault>;

    /// Deletes all of a user's records, even if they are damaged or not trusted.
    fn delete(&self, name: &str) -> Result<(), Fault>;

    fn removals(&self) -> Result<Removals, Fault>;
    /// Call it with no user's records locked.
    fn add_removals(&self, removals: &[Removal]) -> Result<(), Fault>;
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0} has not enrolled a {1}")]
    NotEnrolled(String, Slot),
    #[error("the {1} is {0}'s only device; to leave only the password, leave out --device")]
    OnlyDevice(String, Slot),
    #[error(
        "{0}'s other devices each lack an addition, so none could be used; remove one of them first"
    )]
    Clash(String),
    #[error(transparent)]
    Store(#[from] Fault),
}

/// Removing must work on a full disk too, where its record cannot be written.
#[derive(Debug, PartialEq, Eq)]
pub enum Removed {
    Recorded,
    OnlyHere(Fault),
}

pub fn remove_user(store: &dyn Roster, name: &str, now: u64) -> Result<Removed, Error> {
    let before = store.removals().unwrap_or_default();
    // A machine that still has a device which was removed earlier must know that it is meant too.
    let devices = before.of(name).filter(|one| !one.is_all);
    let mut removal = Removal {
        user: name.to_owned(),
        is_all: true,
        generation: Some(before.generation(name).saturating_add(1)),
        date: Some(now),
        sheets: Vec::new(),
        enrollments: devices.flat_map(|one| one.enrollments.clone()).collect(),
    };
    if let Ok(Some(user)) = store.stored(name)
        && let Ok(records) = user.lock()
    {
        let slots = records.slots().into_iter().flatten();
        (removal.enrollments).extend(slots.flat_map(|slot| line(&*records, slot)));
        removal.sheets = records.codes().unwrap_or_default().sheets();
    }
    store.delete(name)?;
    Ok(record(store, removal))
}

/// Fails unless the user has this device, and another that could be used without it.
pub fn check_device(records: &dyn Records, name: &str, slot: Slot) -> Result<(), Error> {
    match &records.slots()?[..] {
        slots if !slots.contains(&slot) => Err(Error::NotEnrolled(name.to_owned(), slot)),
        [_] => Err(Error::OnlyDevice(name.to_owned(), slot)),
        _ if keeping::would_clash(records, slot, None) && keeping::usable(records).is_ok() => {
            Err(Error::Clash(name.to_owned()))
        }
        _ => Ok(()),
    }
}

pub fn remove_device(
    store: &dyn Roster,
    name: &str,
    slot: Slot,
    now: u64,
) -> Result<Removed, Error> {
    let user = store.stored(name)?;
    let user = user.ok_or_else(|| Error::NotEnrolled(name.to_owned(), slot))?;
    let records = user.lock()?;
    check_device(&*records, name, slot)?;
    let removal = Removal {
        user: name.to_owned(),
        enrollments: line(&*records, slot),
        ..Removal::default()
    };
    empty(&*records, slot, now)?;
    drop(records);
    Ok(record(store, removal))
}

/// Deletes a slot's enrollment, and has its owner told at later logins.
pub(crate) fn empty(records: &dyn Records, slot: Slot, now: u64) -> Result<(), Fault> {
    // A full disk has no room for the note.
    drop(keeping::note(records, Happening::DeviceRemoved, now));
    records.remove_enrollment(slot)
}

/// A damaged enrollment has no marks, and can still be removed.
fn line(records: &dyn Records, slot: Slot) -> Vec<Mark> {
    let enrollment = records.enrollment(slot);
    enrollment.iter().flat_map(Mark::line).collect()
}

fn record(store: &dyn Roster, removal: Removal) -> Removed {
    let written = store.add_removals(&[removal]);
    written.map_or_else(Removed::OnlyHere, |()| Removed::Recorded)
}
