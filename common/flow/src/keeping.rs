//! A user's enrollments in the store: loading their templates, replacing them, and learning.

use mousedyn_model::device::Speed;
use mousedyn_model::journal::{Journal, Sitting, Voucher};
use mousedyn_model::movement::Movement;
use mousedyn_model::replay::Fingerprint;
use mousedyn_model::template::{Template, TrainError};
use rand::CryptoRng;

use crate::records::enrollment::{Cache, Enrollment, Sealable, additions};
use crate::records::history::Happening;
use crate::records::learning::Learning;
use crate::records::lineage::Span;
use crate::records::sealed::{Content, PathKey, Sealed};
use crate::records::seen;
use crate::records::slot::Slot;
use crate::store::{Cause, Fault, Records};

/// Speeds that differ by less than this factor are one speed, reached by different steps.
const SAME_SPEED: f64 = 1.01;

/// Movements that were made at one speed, and the enrollment that they are for.
#[derive(Debug)]
pub struct Lesson {
    pub slot: Slot,
    /// Tells that enrollment from one that has taken its place since.
    pub enrolled: u64,
    /// The pointer's name.
    pub name: String,
    pub speed: Speed,
    pub movements: Vec<Movement>,
    /// The key of the secret path, if there is one.
    pub key: Option<PathKey>,
}

/// Trains the template again if it is damaged or from another scorer, so that neither locks
/// anyone out.
pub fn cache(records: &dyn Records, slot: Slot) -> Result<Cache, Fault> {
    // A sealed journal also holds what was seen, so no copy of it will do.
    let is_open = |cache: &Cache| matches!(cache.template, Sealable::Open(_));
    let cached = records.cache(slot).filter(is_open);
    cached.map_or_else(|| retrain(records, slot), Ok)
}

pub fn retrain(records: &dyn Records, slot: Slot) -> Result<Cache, Fault> {
    let cache = records.enrollment(slot)?.train().map_err(untrainable)?;
    // On a full disk it is trained again next time.
    drop(records.set_cache(&cache));
    Ok(cache)
}

/// The templates that a login may use. One that lacks an addition which another has would be a way
/// around it, and for that reason one that cannot be loaded stops them all.
pub fn usable(records: &dyn Records) -> Result<Vec<Cache>, Fault> {
    let slots = records.slots()?.into_iter();
    let caches: Result<Vec<_>, _> = slots.map(|slot| cache(records, slot)).collect();
    let caches = with_every_addition(caches?);
    if caches.is_empty() {
        return Err(damaged("there is no template that can be used".to_owned()));
    }
    Ok(caches)
}

/// The usable templates, once their journals are known to open: nobody should give a lesson that
/// cannot be kept.
pub fn teachable(records: &dyn Records) -> Result<Vec<Cache>, Fault> {
    let has_journal = |cache: Cache| records.enrollment(cache.summary.slot()).map(|_| cache);
    usable(records)?.into_iter().map(has_journal).collect()
}

/// Whether [`usable`] would find no template once `slot` holds `new`, or nothing.
pub(crate) fn would_clash(records: &dyn Records, slot: Slot, new: Option<&Cache>) -> bool {
    let mut others = records.slots().unwrap_or_default();
    others.retain(|other| *other != slot);
    let caches = others.iter().flat_map(|other| cache(records, *other));
    let all: Vec<_> = caches.chain(new.cloned()).collect();
    !all.is_empty() && with_every_addition(all).is_empty()
}

fn with_every_addition(mut caches: Vec<Cache>) -> Vec<Cache> {
    let all = additions(&caches);
    caches.retain(|cache| cache.summary.additions == all);
    caches
}

/// The enrollments that are not damaged.
pub(crate) fn enrollments(records: &dyn Records) -> Result<Vec<Enrollment>, Fault> {
    let read = |slot| or_default(records.enrollment(slot).map(Some)).transpose();
    records.slots()?.into_iter().filter_map(read).collect()
}

/// Adds a device, or replaces its enrollment.
pub fn replace(
    records: &dyn Records,
    enrollment: &Enrollment,
    cache: &Cache,
    date: u64,
) -> Result<(), Fault> {
    note(records, Happening::NewEnrollment, date)?;
    let mut enrollment = enrollment.clone();
    if let Ok(old) = records.enrollment(enrollment.slot()) {
        let dates = old.lineage.replaced.into_iter().chain([old.enrolled]);
        let own = enrollment.enrolled;
        (enrollment.lineage).add_replaced(dates.filter(|date| *date != own));
    }
    write(records, &enrollment, cache)?;
    // The enrollment stands whether or not this does.
    drop(end_wait(records));
    Ok(())
}

/// Call it before the change, so that none goes unreported.
pub fn note(records: &dyn Records, what: Happening, date: u64) -> Result<(), Fault> {
    let mut history = or_default(records.history())?;
    history.note(what, 1, date);
    records.set_history(&history)
}

/// Also mends a damaged count or list of movements, either of which would stop every task.
pub fn end_wait(records: &dyn Records) -> Result<(), Fault> {
    let mut tries = or_default(records.tries())?;
    tries.end_wait();
    records.set_tries(&tries)?;
    match records.seen() {
        Err(fault) if fault.cause == Cause::Damaged => records.set_seen(&Default::default()),
        other => other.map(drop),
    }
}

/// What root does once it has looked into the failures: no wait, and nothing more to report.
pub fn reset(records: &dyn Records) -> Result<(), Fault> {
    end_wait(records)?;
    records.set_tries(&Default::default())?;
    let mut history = or_default(records.history())?;
    if history.notices.is_empty() {
        return Ok(());
    }
    history.notices.clear();
    records.set_history(&history)
}

/// Adds sittings to their journals, and trains those templates again.
pub(crate) fn learn(
    records: &dyn Records,
    lessons: &[Lesson],
    voucher: Voucher,
    date: u64,
    rng: &mut impl CryptoRng,
) -> Result<(), Fault> {
    for alike in lessons.chunk_by(|one, next| one.slot == next.slot) {
        let mut enrollment = records.enrollment(alike[0].slot)?;
        for lesson in alike {
            add_sitting(&mut enrollment, lesson, voucher, date, rng)?;
        }
        let cache = enrollment.train().map_err(untrainable)?;
        write(records, &enrollment, &cache)?;
    }
    Ok(())
}

fn add_sitting(
    enrollment: &mut Enrollment,
    lesson: &Lesson,
    voucher: Voucher,
    date: u64,
    rng: &mut impl CryptoRng,
) -> Result<(), Fault> {
    if enrollment.enrolled != lesson.enrolled {
        return Err(replaced(lesson.slot));
    }
    let movements = lesson.movements.len();
    enrollment.learning =
        (enrollment.learning.take()).and_then(|so_far| so_far.after(date, movements));
    enrollment.name.get_or_insert_with(|| lesson.name.clone());
    let enrolled = enrollment.speed;
    let add = |journal: &mut Journal| {
        let later = journal.sittings().iter().filter_map(|one| one.speed);
        let mut speeds = [enrolled].into_iter().chain(later);
        let same = speeds.find(|speed| speed.is_within(SAME_SPEED, lesson.speed));
        journal.learn(Sitting {
            date,
            device: Some(lesson.name.clone()),
            speed: Some(same.unwrap_or(lesson.speed)).filter(|speed| *speed != enrolled),
            voucher,
            movements: lesson.movements.clone(),
        });
    };
    match (&mut enrollment.journal, &lesson.key) {
        (Sealable::Open(journal), None) => add(journal),
        (_, Some(key)) => reseal(enrollment, key, rng, |content| {
            add(&mut content.journal);
            Template::train(&content.journal).map(drop)
        })?,
        (Sealable::Sealed(_), None) => return Err(replaced(lesson.slot)),
    }
    Ok(())
}

/// Takes back the sittings of that date and later, and tells how many they were. `None` for a
/// sealed journal, which only its owner's secret path opens.
pub fn forget_since(
    records: &dyn Records,
    slot: Slot,
    date: u64,
    now: u64,
) -> Result<Option<usize>, Fault> {
    let mut enrollment = records.enrollment(slot)?;
    let Sealable::Open(journal) = &mut enrollment.journal else {
        return Ok(None);
    };
    // Sittings from a clock that was ahead are named one by one, or they would cover days to come.
    let ahead = journal.sittings().iter().map(|one| one.date);
    let ahead = ahead.filter(|ahead| *ahead > now && *ahead >= date);
    let spans = ahead.map(|ahead| (ahead, ahead)).chain([(date, now)]);
    (enrollment.lineage).add_forgotten(spans.map(|(from, to)| Span { from, to }));
    let forgotten = journal.forget_since(date);
    if forgotten > 0 {
        enrollment.learning = Learning::of(journal);
    }
    let cache = enrollment.train().map_err(untrainable)?;
    write(records, &enrollment, &cache)?;
    Ok(Some(forgotten))
}

/// Fingerprints along a secret path would hint at it, so they are kept under its seal.
pub(crate) fn remember_sealed(
    records: &dyn Records,
    slot: Slot,
    made: &[Fingerprint],
    key: &PathKey,
    rng: &mut impl CryptoRng,
) -> Result<(), Fault> {
    let mut enrollment = records.enrollment(slot)?;
    reseal(&mut enrollment, key, rng, |content| {
        seen::remember(&mut content.seen, made);
        Ok(())
    })?;
    records.set_enrollment(&enrollment)
}

/// A damaged record starts afresh. One that only could not be read must not be written over.
pub(crate) fn or_default<T: Default>(read: Result<T, Fault>) -> Result<T, Fault> {
    match read {
        Err(fault) if fault.cause == Cause::Damaged => Ok(T::default()),
        other => other,
    }
}

fn reseal(
    enrollment: &mut Enrollment,
    key: &PathKey,
    rng: &mut impl CryptoRng,
    change: impl FnOnce(&mut Content) -> Result<(), TrainError>,
) -> Result<(), Fault> {
    let content = match &enrollment.journal {
        Sealable::Sealed(sealed) => sealed.open(key),
        Sealable::Open(_) => None,
    };
    let mut content = content.ok_or_else(|| replaced(enrollment.slot()))?;
    change(&mut content).map_err(untrainable)?;
    enrollment.journal = Sealable::Sealed(Sealed::new(&content, key, rng));
    Ok(())
}

/// The enrollment goes first, and is enough: a missing cache is made at the next login.
pub(crate) fn write(
    records: &dyn Records,
    enrollment: &Enrollment,
    cache: &Cache,
) -> Result<(), Fault> {
    records.set_enrollment(enrollment)?;
    drop(records.set_cache(cache));
    Ok(())
}

fn replaced(slot: Slot) -> Fault {
    damaged(format!("the {} was enrolled again meanwhile", slot.kind))
}

fn untrainable(why: TrainError) -> Fault {
    damaged(format!("the stored movements make no template: {why}"))
}

pub(crate) fn damaged(text: String) -> Fault {
    let cause = Cause::Damaged;
    Fault { cause, text }
}
