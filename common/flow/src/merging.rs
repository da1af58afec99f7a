//! Putting one enrollment from another machine among a user's own. Doing it again changes nothing.

use mousedyn_model::journal::{Journal, Sitting};

use crate::enroll::Error;
use crate::keeping;
use crate::records::enrollment::{Enrollment, Sealable};
use crate::records::learning::Learning;
use crate::records::lineage::Lineage;
use crate::records::removals::Mark;
use crate::records::slot::Slot;
use crate::store::Records;

/// A date that is further ahead than this many seconds is from a clock that was wrong.
const SKEW: u64 = 86_400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merged {
    /// The enrollment stands beside the others, or in the place of one.
    Stored,
    /// The enrollment was here already, and has gained sittings or lineage.
    Updated,
    Unchanged,
}

/// With `is_forced`, `new` replaces the same pointer's enrollment even if that one is later.
pub fn merge(
    records: &dyn Records,
    mut new: Enrollment,
    is_forced: bool,
    now: u64,
) -> Result<Merged, Error> {
    let (mut olds, slots) = (keeping::enrollments(records)?, records.slots()?);
    olds.retain(|old| old.device == new.device);
    let whole: Vec<_> = olds.iter().map(Enrollment::slot).collect();
    let slot = match counterpart(olds, &new) {
        Some(old) if is_forced => old.slot(),
        Some(old) if old.enrolled == new.enrolled => return join(records, old, &new, now),
        Some(old) if outranks(&new, &old, now) => old.slot(),
        Some(_) => return Ok(Merged::Unchanged),
        None => Slot::free(new.device, &whole, &slots).ok_or(Error::Full(new.device))?,
    };
    new.index = slot.index;
    let cache = new.train()?;
    if !is_forced && keeping::would_clash(records, slot, Some(&cache)) {
        return Err(Error::Clash);
    }
    keeping::replace(records, &new, &cache, now)?;
    Ok(Merged::Stored)
}

/// Whether two enrollments are known to stem from the same first one.
pub(crate) fn are_kin(one: &Enrollment, other: &Enrollment) -> bool {
    let founded = one.lineage.founded;
    founded.is_some() && founded == other.lineage.founded
        || Mark::line(one).any(|mark| Mark::line(other).any(|theirs| theirs == mark))
}

/// The same enrollment, or else one of the same line, or else that of the same pointer.
fn counterpart(olds: Vec<Enrollment>, new: &Enrollment) -> Option<Enrollment> {
    let nearness = |old: &Enrollment| {
        [
            old.enrolled == new.enrolled,
            replaces(old, new) || replaces(new, old),
            old.name == new.name,
            // Format 1 has no names, and only one enrollment of a kind.
            new.name.is_none() && old.index == 0,
        ]
    };
    let related = olds.into_iter().filter(|old| nearness(old).contains(&true));
    related.max_by_key(nearness)
}

fn replaces(one: &Enrollment, other: &Enrollment) -> bool {
    one.lineage.replaced.contains(&other.enrolled)
}

/// Of two enrollments that know nothing of each other, root's wins over one that only a password
/// made. Dates decide last.
fn outranks(new: &Enrollment, old: &Enrollment, now: u64) -> bool {
    let rank = |one: &Enrollment, other| {
        let is_roots = one.lineage.founded.is_none();
        (replaces(one, other), is_roots, believed(one.enrolled, now))
    };
    rank(new, old) > rank(old, new)
}

pub(crate) fn believed(date: u64, now: u64) -> u64 {
    if date > now + SKEW { 0 } else { date }
}

/// Sealed journals cannot be read here, so each machine keeps its own.
fn join(
    records: &dyn Records,
    old: Enrollment,
    new: &Enrollment,
    now: u64,
) -> Result<Merged, Error> {
    let mut joined = old.clone();
    joined.name = joined.name.or(new.name.clone());
    let both = joined.learning.take().zip(new.learning.clone());
    joined.learning = both.map(|(own, theirs)| own.with(theirs));
    // Once root has vouched for an enrollment on one machine, that holds on all.
    joined.lineage.founded = joined.lineage.founded.min(new.lineage.founded);
    joined.lineage.add_replaced(new.lineage.replaced.clone());
    joined.lineage.add_forgotten(new.lineage.forgotten.clone());
    if let (Sealable::Open(own), Sealable::Open(theirs)) = (&mut joined.journal, &new.journal) {
        let both = with_sittings(own, theirs, &joined.lineage, now);
        if both.sittings() != own.sittings() {
            **own = both;
        }
        if old.lineage.forgotten != new.lineage.forgotten {
            joined.learning = Learning::of(own);
        }
    }
    if joined == old {
        return Ok(Merged::Unchanged);
    }
    keeping::write(records, &joined, &joined.train()?)?;
    Ok(Merged::Updated)
}

/// The journal itself lets the oldest go where there are too many.
fn with_sittings(own: &Journal, theirs: &Journal, lineage: &Lineage, now: u64) -> Journal {
    let is_new = |one: &&Sitting| !own.sittings().contains(one);
    let news = theirs.sittings().iter().filter(is_new);
    let mut all: Vec<_> = news.chain(own.sittings()).collect();
    all.retain(|one| !lineage.has_forgotten(one.date));
    all.sort_by_key(|one| believed(one.date, now));
    let mut both = own.clone();
    both.forget_since(0);
    all.into_iter().for_each(|one| both.learn(one.clone()));
    both
}
