//! Taking in another machine's export, one user at a time. Doing it again changes nothing.

mod change;
mod reach;
mod sorting;
mod vetting;

use std::collections::BTreeSet;

use rand::CryptoRng;

pub use self::change::Change;
use crate::enroll::Error;
use crate::enroll::codes::issue;
use crate::keeping;
use crate::merging::{Merged, merge};
use crate::records::codes::Codes;
use crate::records::enrollment::Enrollment;
use crate::records::history::Happening;
use crate::records::removals::Removals;
use crate::records::slot::Slot;
use crate::removing::{self, Roster};
use crate::store::{Account, Fault, Records};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Takes the file's enrollments and codes even over later or removed ones.
    pub replace: bool,
    /// Makes no codes for a user who is left without any.
    pub no_codes: bool,
    /// Whether a door of this machine enforces the task.
    pub is_enforcing: bool,
}

/// What a store or a file has of one user.
#[derive(Clone, Default)]
pub struct Holding {
    pub enrollments: Vec<Enrollment>,
    pub codes: Codes,
}

pub struct Import<'a> {
    store: &'a dyn Roster,
    options: Options,
    now: u64,
    /// The file's removals.
    carried: &'a Removals,
    /// The store's removals, which gain the file's user by user.
    known: Removals,
    /// The users that the file has enrollments of.
    met: BTreeSet<String>,
    changes: Vec<(String, Change)>,
}

/// The stored enrollments of a user that an import removes.
struct Losses {
    slots: Vec<Slot>,
    /// Whether no slot is left.
    is_total: bool,
    /// [`Change::RemovedUser`] or [`Change::Ousted`], if more is lost than single devices.
    cause: Option<Change>,
}

impl<'a> Import<'a> {
    pub fn new(
        store: &'a dyn Roster,
        carried: &'a Removals,
        options: Options,
        now: u64,
    ) -> Result<Self, Fault> {
        Ok(Self {
            known: store.removals()?,
            store,
            options,
            now,
            carried,
            met: BTreeSet::new(),
            changes: Vec::new(),
        })
    }

    /// Takes in all that the file has of one user. New codes are stored only once `hand_over` has
    /// shown them.
    pub fn take<E: From<Error> + From<Fault>>(
        &mut self,
        account: Account<'_>,
        mut theirs: Holding,
        rng: &mut impl CryptoRng,
        hand_over: impl FnOnce(&[String]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (store, name) = (self.store, account.name);
        self.met.insert(name.to_owned());
        let user = store.find(account)?.fitting().map_err(Error::from)?;
        let (own, slots) = match &user {
            Some(user) => survey(&*user.lock()?)?,
            None => Default::default(),
        };
        if self.options.is_enforcing {
            theirs.enrollments.retain_mut(|one| {
                let vetted = vetting::vet(one, &own.enrollments);
                vetted
                    .map_err(|why| self.note(name, Change::LeftOut(one.device, why)))
                    .is_ok()
            });
        }
        let is_all_refused = theirs.enrollments.is_empty();
        let mut losses = self.reconcile(name, &own, &slots, &mut theirs)?;
        // Someone who has enrolled again keeps the old enrollment until the new one can be taken.
        losses.cause.take_if(|_| is_all_refused);
        // For a new user, or after the whole user has gone, there is nobody to be foreign to.
        if user.is_some() && (!losses.is_total || losses.cause.is_none()) {
            self.hold_back_foreign(name, &own, &mut theirs);
        }
        if theirs.enrollments.is_empty() {
            return Ok(self.remove(name, losses)?);
        }
        let Some(user) = user else {
            let mut first = theirs.enrollments.remove(0);
            first.index = 0;
            let cache = first.train().map_err(Error::from)?;
            let mut codes = self.joined_codes(name, Codes::default(), &theirs.codes);
            if codes.left() == 0 && !self.options.no_codes {
                let (fresh, shown) = Codes::issue(rng);
                hand_over(&shown)?;
                codes.merge(&fresh, true);
            }
            store.add(account, &first, &cache, &codes)?;
            self.note(name, Change::Merged(first.device, Merged::Stored));
            if let Some(user) = store.stored(name)? {
                self.merge_all(name, &*user.lock()?, theirs.enrollments);
            }
            return Ok(());
        };
        let has_stored = self.update(name, &*user.lock()?, theirs, losses)?;
        let has_codes = user.lock()?.codes().is_ok_and(|codes| codes.left() > 0);
        if has_stored && !has_codes && !self.options.no_codes {
            issue(&*user, rng, Some(self.now), |shown| hand_over(&shown))?;
        }
        Ok(())
    }

    /// Carries out the removals of users that the file has no enrollment of. This comes last, so
    /// that someone who has enrolled again is never left with only the password.
    pub fn finish(&mut self) -> Result<(), Fault> {
        let names = self.carried.removed.iter().map(|one| one.user.clone());
        let names: BTreeSet<_> = names.filter(|name| !self.met.contains(name)).collect();
        let mut absent = Vec::new();
        for name in &names {
            let mut remove = || {
                let Some(user) = self.store.stored(name)? else {
                    absent.extend(self.carried.of(name).cloned());
                    return Ok(());
                };
                let (own, slots) = survey(&*user.lock()?)?;
                let losses = self.reconcile(name, &own, &slots, &mut Holding::default())?;
                self.remove(name, losses)
            };
            if let Err(why) = remove() {
                self.note(name, Change::NotRemoved(why));
            }
        }
        self.learn(absent)
    }

    /// The changes since the last call, each with its user's name.
    pub fn changes(&mut self) -> Vec<(String, Change)> {
        std::mem::take(&mut self.changes)
    }

    /// For a user who stays enrolled. Tells whether a new enrollment was stored.
    fn update(
        &mut self,
        name: &str,
        records: &dyn Records,
        mut theirs: Holding,
        mut losses: Losses,
    ) -> Result<bool, Error> {
        if losses.is_total {
            // The new enrollment is stored first, so that a fault leaves its owner a way in.
            let mut first = theirs.enrollments.remove(0);
            first.index = 0;
            let cache = first.train()?;
            keeping::note(records, Happening::NewEnrollment, self.now)?;
            keeping::write(records, &first, &cache)?;
            drop(keeping::end_wait(records));
            losses.slots.retain(|slot| *slot != first.slot());
            if let Some(cause) = losses.cause.take() {
                self.note(name, cause);
            }
            self.note(name, Change::Merged(first.device, Merged::Stored));
        }
        self.trim(name, records, &losses.slots, &theirs.codes)?;
        Ok(self.merge_all(name, records, theirs.enrollments) || losses.is_total)
    }

    /// For a user of whom the file has nothing to store.
    fn remove(&mut self, name: &str, losses: Losses) -> Result<(), Error> {
        let Some(user) = self.store.stored(name)? else {
            return Ok(());
        };
        match (losses.is_total, losses.cause) {
            (true, Some(Change::RemovedUser)) => {
                self.store.delete(name)?;
                self.note(name, Change::RemovedUser);
            }
            // Removing a device must not leave only the password.
            (true, _) if !losses.slots.is_empty() => {
                self.note(name, Change::NotRemoved(Error::LastDevice));
            }
            _ => self.trim(name, &*user.lock()?, &losses.slots, &Codes::default())?,
        }
        Ok(())
    }

    /// Empties the lost slots, and brings the codes up to date.
    fn trim(
        &mut self,
        name: &str,
        records: &dyn Records,
        lost: &[Slot],
        carried: &Codes,
    ) -> Result<(), Fault> {
        for &slot in lost {
            removing::empty(records, slot, self.now)?;
            self.note(name, Change::RemovedDevice(slot));
        }
        // Damaged codes stay as they are, since nobody knows which of them were spent.
        let Some(before) = keeping::or_default(records.codes().map(Some))? else {
            return Ok(());
        };
        let codes = self.joined_codes(name, before.clone(), carried);
        if codes != before {
            records.set_codes(&codes)?;
            self.note(name, Change::Codes { left: codes.left() });
        }
        Ok(())
    }

    /// Removed sheets are retired first, so that the file cannot bring one back.
    fn joined_codes(&self, name: &str, mut codes: Codes, carried: &Codes) -> Codes {
        codes.retire(&self.known.sheets(name));
        codes.merge(carried, self.options.replace);
        codes
    }

    /// Tells whether a new enrollment was stored.
    fn merge_all(&mut self, name: &str, records: &dyn Records, all: Vec<Enrollment>) -> bool {
        let mut has_stored = false;
        for enrollment in all {
            let kind = enrollment.device;
            let change = match merge(records, enrollment, self.options.replace, self.now) {
                Ok(merged) => Change::Merged(kind, merged),
                Err(why) => Change::LeftOut(kind, why),
            };
            has_stored |= matches!(change, Change::Merged(_, Merged::Stored));
            self.note(name, change);
        }
        has_stored
    }

    fn note(&mut self, name: &str, change: Change) {
        self.changes.push((name.to_owned(), change));
    }
}

/// What can be read of a user's records, and all their slots, the damaged ones included.
fn survey(records: &dyn Records) -> Result<(Holding, Vec<Slot>), Fault> {
    let (slots, enrollments) = (records.slots()?, keeping::enrollments(records)?);
    let codes = keeping::or_default(records.codes())?;
    Ok((Holding { enrollments, codes }, slots))
}
