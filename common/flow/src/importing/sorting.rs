//! Which enrollments an import drops from the store, and which of the file's it keeps out.

use super::reach::Side;
use super::{Change, Holding, Import, Losses};
use crate::enroll::Error;
use crate::merging::are_kin;
use crate::records::enrollment::Enrollment;
use crate::records::removals::{Mark, Removal, Removals};
use crate::records::slot::Slot;
use crate::store::Fault;

impl Import<'_> {
    /// Records all that either side's removals cover, and takes it out of `theirs`. The record is
    /// written before anything is deleted, so the next import finishes one that was cut short.
    pub(super) fn reconcile(
        &mut self,
        name: &str,
        own: &Holding,
        slots: &[Slot],
        theirs: &mut Holding,
    ) -> Result<Losses, Fault> {
        let (here, there) = (own.side(name, &self.known), theirs.side(name, self.carried));
        let lost = there.reach(&here, self.now);
        let mut cause = (lost.iter().any(|one| one.is_all)).then_some(Change::RemovedUser);
        // A file from version 0.1.0 has no origin, and does not tell what its machine knew.
        let stale = (self.carried.origin.as_ref()).and_then(|_| here.reach(&there, self.now));
        let names_any = |one: &Removal| !one.enrollments.is_empty() || !one.sheets.is_empty();
        let reached = lost.into_iter().chain(stale).filter(names_any);
        self.learn(self.carried.of(name).cloned().chain(reached).collect())?;
        self.skip_or_restore(name, &mut theirs.enrollments);

        let is_in_whole = |one: &Enrollment| {
            let mut whole = self.known.whole(name);
            whole.any(|removal| removal.enrollments.contains(&Mark::of(one)))
        };
        let is_named = |one| self.known.has(name, Mark::of(one));
        if own.enrollments.iter().all(is_named) && own.enrollments.iter().any(is_in_whole) {
            cause = Some(Change::RemovedUser);
        }
        let (here, there) = (own.side(name, &self.known), theirs.side(name, &self.known));
        let cause = cause.or(there.ousts(&here).then_some(Change::Ousted));
        let all = cause.as_ref().map(|_| there.naming_all(&here));
        self.learn(all.into_iter().filter(names_any).collect())?;
        let is_lost = |slot: &Slot| match own.enrollments.iter().find(|one| one.slot() == *slot) {
            Some(one) => self.known.has(name, Mark::of(one)),
            // A damaged enrollment has no mark, but its cached template may still let someone in.
            None => cause.is_some(),
        };
        Ok(Losses {
            is_total: slots.iter().all(is_lost),
            slots: slots.iter().copied().filter(is_lost).collect(),
            cause,
        })
    }

    pub(super) fn learn(&mut self, mut removals: Vec<Removal>) -> Result<(), Fault> {
        removals.retain(|one| !self.known.removed.contains(one));
        if !removals.is_empty() {
            self.store.add_removals(&removals)?;
            self.known.add(&removals);
        }
        Ok(())
    }

    /// Only root's word or a backup brings back an enrollment that was removed.
    fn skip_or_restore(&mut self, name: &str, enrollments: &mut Vec<Enrollment>) {
        let origin = &self.carried.origin;
        let restores = self.options.replace || origin.is_none() || *origin == self.known.origin;
        enrollments.retain_mut(|one| {
            if !restores && self.known.has(name, Mark::of(one)) {
                self.note(name, Change::Skipped(one.device));
                return false;
            }
            // Other machines may know of the removal, so it comes back as a successor to itself.
            while self.known.has(name, Mark::of(one)) {
                one.lineage.add_replaced([one.enrolled]);
                one.enrolled += 1;
            }
            true
        });
    }

    /// Leaves out what only a password made, apart from anything here, unless root vouches for it.
    pub(super) fn hold_back_foreign(&mut self, name: &str, own: &Holding, theirs: &mut Holding) {
        theirs.enrollments.retain_mut(|new| {
            if new.lineage.founded.is_none() || own.enrollments.iter().any(|old| are_kin(old, new))
            {
                return true;
            }
            match self.options.replace {
                true => new.lineage.founded = None,
                false => self.note(name, Change::LeftOut(new.device, Error::Foreign)),
            }
            self.options.replace
        });
    }
}

impl Holding {
    fn side<'a>(&'a self, user: &'a str, removals: &'a Removals) -> Side<'a> {
        Side {
            user,
            removals,
            enrollments: &self.enrollments,
            sheets: self.codes.sheets(),
        }
    }
}
