//! One user's records in memory. Any call can be made to fail.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::records::enrollment::{Cache, Enrollment, Summary};
use mousedyn_flow::records::history::History;
use mousedyn_flow::records::seen::Seen;
use mousedyn_flow::records::slot::Slot;
use mousedyn_flow::records::tries::Tries;
use mousedyn_flow::store::{Account, Cause, Fault, Found, Misfit, Records, Store, User};

#[derive(Default)]
pub struct Memory {
    pub kept: RefCell<Kept>,
    pub failing: Cell<Failing>,
    /// Calls of these names fail every time.
    pub broken: RefCell<BTreeMap<&'static str, Cause>>,
    pub calls: Cell<usize>,
    is_locked: Cell<bool>,
}

#[derive(Clone, Default)]
pub struct Kept {
    /// The name and uid that enrolled.
    pub account: Option<(String, u32)>,
    pub tries: Tries,
    pub codes: Codes,
    pub seen: Seen,
    pub history: History,
    pub enrollments: BTreeMap<Slot, Enrollment>,
    pub caches: BTreeMap<Slot, Cache>,
}

/// Each but the first has the number of a call.
#[derive(Clone, Copy, Debug, Default)]
pub enum Failing {
    #[default]
    Never,
    Once(usize),
    /// The change is made, and the call fails all the same.
    TooLate(usize),
    /// As when the process is killed: nothing more reaches the disk.
    From(usize),
}

struct Lock<'a>(&'a Memory);

impl Memory {
    fn call<T>(&self, name: &str, act: impl FnOnce(&mut Kept) -> T) -> Result<T, Fault> {
        let number = self.calls.replace(self.calls.get() + 1);
        let fault = |cause| {
            let text = format!("{name} failed");
            Err(Fault { cause, text })
        };
        if let Some(cause) = self.broken.borrow().get(name) {
            return fault(*cause);
        }
        match self.failing.get() {
            Failing::Once(call) if call == number => fault(Cause::Disk),
            Failing::From(call) if call <= number => fault(Cause::Disk),
            Failing::TooLate(call) if call == number => {
                act(&mut self.kept.borrow_mut());
                fault(Cause::Disk)
            }
            _ => Ok(act(&mut self.kept.borrow_mut())),
        }
    }

    /// Writing a record mends it.
    fn set(&self, name: &str, act: impl FnOnce(&mut Kept)) -> Result<(), Fault> {
        self.call(name, act)?;
        let is_mended = |read: &str, cause| name.ends_with(read) && cause == Cause::Damaged;
        let mut broken = self.broken.borrow_mut();
        broken.retain(|read, cause| !is_mended(read, *cause));
        Ok(())
    }
}

impl Store for Memory {
    fn find(&self, account: Account<'_>) -> Result<Found<'_>, Fault> {
        let (name, uid) = (account.name.to_owned(), account.uid);
        Ok(match self.call("find", |kept| kept.account.clone())? {
            Some((old, bound)) => match (old == name, bound == uid) {
                (true, true) => Found::Enrolled(Box::new(self)),
                (false, true) => Found::Renamed(Box::new(self), Misfit::Name { name, uid, old }),
                (true, false) => Found::Namesake(Box::new(self), Misfit::Uid { name, uid }),
                (false, false) => Found::Nobody,
            },
            None => Found::Nobody,
        })
    }

    fn add(
        &self,
        account: Account<'_>,
        first: &Enrollment,
        cache: &Cache,
        codes: &Codes,
    ) -> Result<(), Fault> {
        self.call("add", |kept| {
            assert!(kept.account.is_none(), "a first enrollment replaced one");
            kept.account = Some((account.name.to_owned(), account.uid));
            kept.enrollments.insert(first.slot(), first.clone());
            kept.caches.insert(first.slot(), cache.clone());
            kept.codes = codes.clone();
        })
    }

    fn reserve(&self) -> Result<Box<dyn Any>, Fault> {
        self.call("reserve", |_| Box::new(()) as Box<dyn Any>)
    }
}

impl User for &Memory {
    fn lock(&self) -> Result<Box<dyn Records + '_>, Fault> {
        self.call("lock", |_| ())?;
        assert!(!self.is_locked.replace(true), "locked twice");
        Ok(Box::new(Lock(self)))
    }
}

impl Memory {
    /// A lock that is held while a person acts would hold up every other login.
    pub fn assert_unlocked(&self) {
        assert!(!self.is_locked.get());
    }
}

impl Drop for Lock<'_> {
    fn drop(&mut self) {
        self.0.is_locked.set(false);
    }
}

impl Records for Lock<'_> {
    fn check_writable(&self) -> Result<(), Fault> {
        self.0.call("check_writable", |_| ())
    }

    fn tries(&self) -> Result<Tries, Fault> {
        self.0.call("tries", |kept| kept.tries)
    }

    fn set_tries(&self, tries: &Tries) -> Result<(), Fault> {
        self.0.set("set_tries", |kept| kept.tries = *tries)
    }

    fn codes(&self) -> Result<Codes, Fault> {
        self.0.call("codes", |kept| kept.codes.clone())
    }

    fn set_codes(&self, codes: &Codes) -> Result<(), Fault> {
        self.0.set("set_codes", |kept| kept.codes = codes.clone())
    }

    fn seen(&self) -> Result<Seen, Fault> {
        self.0.call("seen", |kept| kept.seen.clone())
    }

    fn set_seen(&self, seen: &Seen) -> Result<(), Fault> {
        self.0.set("set_seen", |kept| kept.seen = seen.clone())
    }

    fn history(&self) -> Result<History, Fault> {
        self.0.call("history", |kept| kept.history.clone())
    }

    fn set_history(&self, history: &History) -> Result<(), Fault> {
        self.0
            .set("set_history", |kept| kept.history = history.clone())
    }

    fn slots(&self) -> Result<Vec<Slot>, Fault> {
        self.0
            .call("slots", |kept| kept.enrollments.keys().copied().collect())
    }

    fn enrollment(&self, slot: Slot) -> Result<Enrollment, Fault> {
        let found = self
            .0
            .call("enrollment", |kept| kept.enrollments.get(&slot).cloned())?;
        let (cause, text) = (Cause::Damaged, format!("there is no {slot}"));
        found.ok_or(Fault { cause, text })
    }

    fn set_enrollment(&self, enrollment: &Enrollment) -> Result<(), Fault> {
        self.0.set("set_enrollment", |kept| {
            kept.enrollments
                .insert(enrollment.slot(), enrollment.clone());
        })
    }

    fn remove_enrollment(&self, slot: Slot) -> Result<(), Fault> {
        self.0.call("remove_enrollment", |kept| {
            kept.caches.remove(&slot);
            kept.enrollments.remove(&slot);
        })
    }

    fn cache(&self, slot: Slot) -> Option<Cache> {
        self.0
            .call("cache", |kept| kept.caches.get(&slot).cloned())
            .ok()?
    }

    fn summary(&self, slot: Slot) -> Option<Summary> {
        self.cache(slot).map(|cache| cache.summary)
    }

    fn set_cache(&self, cache: &Cache) -> Result<(), Fault> {
        let slot = cache.summary.slot();
        self.0.kept.borrow_mut().caches.remove(&slot);
        self.0.set("set_cache", |kept| {
            drop(kept.caches.insert(slot, cache.clone()))
        })
    }
}
