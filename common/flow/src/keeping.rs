//! A user's enrollments in the store: loading their templates, replacing them, and learning.

use mousedyn_model::device::Kind;
use mousedyn_model::journal::{Sitting, Voucher};
use mousedyn_model::movement::Movement;
use mousedyn_model::replay::Fingerprint;
use mousedyn_model::template::{Template, TrainError};
use rand::CryptoRng;

use crate::records::enrollment::{Cache, Enrollment, Sealable, additions};
use crate::records::history::Happening;
use crate::records::sealed::{Content, PathKey, Sealed};
use crate::records::seen;
use crate::store::{Cause, Fault, Records};

/// Trains the template again if it is damaged or from another scorer, so that neither locks
/// anyone out.
pub fn cache(records: &dyn Records, device: Kind) -> Result<Cache, Fault> {
    // A sealed journal also holds what was seen, so no copy of it will do.
    let is_open = |cache: &Cache| matches!(cache.template, Sealable::Open(_));
    let cached = records.cache(device).filter(is_open);
    cached.map_or_else(|| retrain(records, device), Ok)
}

pub fn retrain(records: &dyn Records, device: Kind) -> Result<Cache, Fault> {
    let cache = records.enrollment(device)?.train().map_err(untrainable)?;
    // On a full disk it is trained again next time.
    drop(records.set_cache(&cache));
    Ok(cache)
}

/// Those that a login may use. One that lacks an addition which another has would be a way
/// around it, and for that reason one that cannot be loaded stops them all.
pub fn usable(records: &dyn Records) -> Result<Vec<Cache>, Fault> {
    let devices = records.devices()?.into_iter();
    let caches: Result<Vec<_>, _> = devices.map(|device| cache(records, device)).collect();
    let mut caches = caches?;
    let all = additions(&caches);
    caches.retain(|cache| cache.summary.additions == all);
    if caches.is_empty() {
        return Err(damaged("there is no template that can be used".to_owned()));
    }
    Ok(caches)
}

/// Adds a device, or replaces its enrollment.
pub fn replace(
    records: &dyn Records,
    enrollment: &Enrollment,
    cache: &Cache,
    date: u64,
) -> Result<(), Fault> {
    note(records, Happening::NewEnrollment, date)?;
    write(records, enrollment, cache)?;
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

/// Teaches the template a login. `key` is that of the secret path, if there is one.
pub(crate) fn learn(
    records: &dyn Records,
    device: Kind,
    login: &[Movement],
    key: Option<&PathKey>,
    rng: &mut impl CryptoRng,
) -> Result<(), Fault> {
    if let Some(key) = key {
        return reseal(records, device, key, rng, |content| {
            content
                .journal
                .learn(Sitting::undated(Voucher::Match, login.to_vec()));
            Template::train(&content.journal).map(drop)
        });
    }
    let mut enrollment = records.enrollment(device)?;
    if let Sealable::Open(journal) = &mut enrollment.journal {
        journal.learn(Sitting::undated(Voucher::Match, login.to_vec()));
    }
    let cache = enrollment.train().map_err(untrainable)?;
    write(records, &enrollment, &cache)
}

/// Fingerprints along a secret path would hint at it, so they are kept under its seal.
pub(crate) fn remember_sealed(
    records: &dyn Records,
    device: Kind,
    made: &[Fingerprint],
    key: &PathKey,
    rng: &mut impl CryptoRng,
) -> Result<(), Fault> {
    reseal(records, device, key, rng, |content| {
        seen::remember(&mut content.seen, made);
        Ok(())
    })
}

/// A damaged record starts afresh. One that only could not be read must not be written over.
pub(crate) fn or_default<T: Default>(read: Result<T, Fault>) -> Result<T, Fault> {
    match read {
        Err(fault) if fault.cause == Cause::Damaged => Ok(T::default()),
        other => other,
    }
}

fn reseal(
    records: &dyn Records,
    device: Kind,
    key: &PathKey,
    rng: &mut impl CryptoRng,
    change: impl FnOnce(&mut Content) -> Result<(), TrainError>,
) -> Result<(), Fault> {
    let mut enrollment = records.enrollment(device)?;
    let content = match &enrollment.journal {
        Sealable::Sealed(sealed) => sealed.open(key),
        Sealable::Open(_) => None,
    };
    let replaced = || damaged(format!("the {device} was enrolled again meanwhile"));
    let mut content = content.ok_or_else(replaced)?;
    change(&mut content).map_err(untrainable)?;
    enrollment.journal = Sealable::Sealed(Sealed::new(&content, key, rng));
    records.set_enrollment(&enrollment)
}

/// The enrollment goes first, and is enough: a missing cache is made at the next login.
fn write(records: &dyn Records, enrollment: &Enrollment, cache: &Cache) -> Result<(), Fault> {
    records.set_enrollment(enrollment)?;
    drop(records.set_cache(cache));
    Ok(())
}

fn untrainable(why: TrainError) -> Fault {
    damaged(format!("the stored movements make no template: {why}"))
}

fn damaged(text: String) -> Fault {
    let cause = Cause::Damaged;
    Fault { cause, text }
}
