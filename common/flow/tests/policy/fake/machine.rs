//! One of several machines, with root's commands on it.

use std::any::Any;
use std::cell::RefCell;
use std::sync::LazyLock;

use mousedyn_flow::enroll::Error;
use mousedyn_flow::enroll::codes::issue;
use mousedyn_flow::importing::{Change, Holding, Import, Options};
use mousedyn_flow::keeping;
use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::records::enrollment::{Cache, Enrollment, Sealable};
use mousedyn_flow::records::lineage::Lineage;
use mousedyn_flow::records::removals::{Mark, Removal, Removals};
use mousedyn_flow::records::sealed::{Content, PathKey, Sealed};
use mousedyn_flow::records::slot::Slot;
use mousedyn_flow::removing::{self, Removed, Roster};
use mousedyn_flow::store::{Account, Fault, Found, Store, User};
use mousedyn_model::device::Kind;
use mousedyn_model::journal::Journal;
use mousedyn_model::movement::Click;
use mousedyn_model::secret::Path;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::world::World;

pub const NOW: u64 = 1_900_000_000;
pub const NO_CODES: Options = Options {
    replace: false,
    no_codes: true,
    is_enforcing: false,
};
pub const REPLACE: Options = Options {
    replace: true,
    ..NO_CODES
};

/// A sealed journal needs no training, so thousands of imports take a moment.
static SEALED: LazyLock<Sealed> = LazyLock::new(|| {
    let rng = &mut StdRng::seed_from_u64(0);
    let key = PathKey::new(&Path::new([(1, Click::Single)]), rng);
    let (journal, seen) = (Journal::new(Vec::new()).into(), Vec::new());
    Sealed::new(&Content { journal, seen }, &key, rng)
});

pub struct Machine {
    pub world: World,
    pub removals: RefCell<Removals>,
}

/// What `mousedyn export --codes` writes.
#[derive(Clone)]
pub struct Export {
    pub removals: Removals,
    pub alice: Holding,
}

/// Who vouches for an enrollment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum By {
    Root,
    /// Alice, with her password for a first enrollment and with a code after that.
    Alice,
}

impl Machine {
    pub fn new(name: &str, world: World) -> Self {
        let (origin, removed) = (Some(name.to_owned()), Vec::new());
        let removals = RefCell::new(Removals { origin, removed });
        Self { world, removals }
    }

    pub fn three() -> [Self; 3] {
        ["hub", "pc", "laptop"].map(|name| Self::new(name, World::empty()))
    }

    /// The same pointer's enrollment is replaced, and a first enrollment comes with codes.
    pub fn enroll(&self, by: By, device: Kind, pointer: &str, date: u64) {
        let (olds, name) = (self.export().alice.enrollments, Some(pointer.to_owned()));
        let taken: Vec<_> = olds.iter().map(Enrollment::slot).collect();
        let same = (olds.iter()).find(|old| old.device == device && old.name == name);
        let slot = same
            .map(Enrollment::slot)
            .or(Slot::free(device, &taken, &[]));
        let founded = match by {
            By::Root => None,
            By::Alice if !self.is_enrolled() => Some(date),
            By::Alice => olds.iter().find_map(|old| old.lineage.founded),
        };
        let new = Enrollment {
            device,
            index: slot.unwrap().index,
            name,
            speed: device.usual_speed(),
            enrolled: date,
            lineage: Lineage {
                founded,
                ..Lineage::default()
            },
            learning: None,
            journal: Sealable::Sealed(SEALED.clone()),
        };
        let (store, cache) = (&self.world.store, new.train().unwrap());
        if self.is_enrolled() {
            keeping::replace(&*store.lock().unwrap(), &new, &cache, date).unwrap();
        } else {
            (store.add(self.world.account, &new, &cache, &Codes::default())).unwrap();
            self.new_codes(date);
        }
    }

    pub fn new_codes(&self, seed: u64) {
        let rng = &mut StdRng::seed_from_u64(seed);
        issue(&&self.world.store, rng, None, |_| Ok::<_, Fault>(())).unwrap();
    }

    pub fn remove(&self, date: u64) {
        let removed = removing::remove_user(self, "alice", date);
        assert_eq!(removed, Ok(Removed::Recorded));
    }

    pub fn remove_device(&self, slot: impl Into<Slot>) {
        let removed = removing::remove_device(self, "alice", slot.into(), NOW);
        assert_eq!(removed, Ok(Removed::Recorded));
    }

    pub fn export(&self) -> Export {
        let kept = self.world.kept();
        Export {
            removals: self.removals.borrow().clone(),
            alice: Holding {
                enrollments: kept.enrollments.values().cloned().collect(),
                codes: kept.codes.clone(),
            },
        }
    }

    pub fn try_import(&self, file: &Export, options: Options) -> Result<Vec<Change>, Error> {
        let mut import = Import::new(self, &file.removals, options, NOW)?;
        if !file.alice.enrollments.is_empty() {
            let (account, rng) = (self.world.account, &mut StdRng::seed_from_u64(NOW));
            import.take(account, file.alice.clone(), rng, |_| Ok::<_, Error>(()))?;
        }
        import.finish()?;
        Ok(import.changes().into_iter().map(|one| one.1).collect())
    }

    pub fn import(&self, from: &Self) -> Vec<Change> {
        self.try_import(&from.export(), NO_CODES).unwrap()
    }

    pub fn is_enrolled(&self) -> bool {
        self.world.kept().account.is_some()
    }

    pub fn marks(&self) -> Vec<Mark> {
        let mut marks: Vec<_> = self
            .world
            .kept()
            .enrollments
            .values()
            .map(Mark::of)
            .collect();
        marks.sort();
        marks
    }

    pub fn dates(&self) -> Vec<u64> {
        self.marks().iter().map(|mark| mark.enrolled).collect()
    }

    /// The name of the sheet whose codes work here.
    pub fn sheet(&self) -> Option<String> {
        let codes = &self.world.kept().codes;
        codes.sheets().pop().filter(|_| codes.were_issued())
    }

    /// Lets a call that the fake store lacks fail like one of its own.
    fn reach_disk(&self) -> Result<(), Fault> {
        self.world.store.reserve().map(drop)
    }
}

impl Store for Machine {
    fn find(&self, account: Account<'_>) -> Result<Found<'_>, Fault> {
        self.world.store.find(account)
    }

    fn add(
        &self,
        account: Account<'_>,
        first: &Enrollment,
        cache: &Cache,
        codes: &Codes,
    ) -> Result<(), Fault> {
        self.world.store.add(account, first, cache, codes)
    }

    fn reserve(&self) -> Result<Box<dyn Any>, Fault> {
        self.world.store.reserve()
    }
}

impl Roster for Machine {
    fn stored(&self, _: &str) -> Result<Option<Box<dyn User + '_>>, Fault> {
        self.reach_disk()?;
        Ok(self.is_enrolled().then(|| Box::new(&self.world.store) as _))
    }

    fn delete(&self, _: &str) -> Result<(), Fault> {
        self.reach_disk()?;
        drop(self.world.store.kept.take());
        Ok(())
    }

    fn removals(&self) -> Result<Removals, Fault> {
        self.reach_disk().map(|()| self.removals.borrow().clone())
    }

    fn add_removals(&self, removals: &[Removal]) -> Result<(), Fault> {
        self.world.store.assert_unlocked();
        self.reach_disk()?;
        self.removals.borrow_mut().add(removals);
        Ok(())
    }
}
