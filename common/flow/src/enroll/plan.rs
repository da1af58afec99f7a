//! An enrollment that is known to have a place in the store, before any work goes into it.

use std::any::Any;

use mousedyn_model::device::Kind;

use super::error::Error;
use crate::keeping;
use crate::records::additions::Additions;
use crate::records::codes::Codes;
use crate::records::enrollment::{Cache, Enrollment, Summary};
use crate::records::slot::Slot;
use crate::store::{Account, Fault, Store, User};

pub const ROUNDS: usize = 8;

pub struct Plan<'a> {
    pub rounds: usize,
    /// Whether the person may stop early, which is only where no door enforces the task.
    pub may_stop: bool,
    /// What any other device has is added too, or this one would be a way around it.
    pub additions: Additions,
    /// Whether a device's template is replaced without asking.
    pub is_confirmed: bool,
    /// See [`crate::records::lineage::Lineage::founded`].
    pub(crate) founded: Option<u64>,
    /// The templates that the user has, less any that are damaged.
    pub enrolled: Vec<Cache>,
    slots: Vec<Slot>,
    store: &'a dyn Store,
    account: Account<'a>,
    user: Option<Box<dyn User + 'a>>,
    room: Option<Box<dyn Any>>,
}

impl<'a> Plan<'a> {
    pub fn new(store: &'a dyn Store, account: Account<'a>) -> Result<Self, Error> {
        let user = store.find(account)?.fitting()?;
        let (mut enrolled, mut slots) = (Vec::new(), Vec::new());
        if let Some(user) = &user {
            let records = user.lock()?;
            records.check_writable()?;
            slots = records.slots()?;
            for &slot in &slots {
                enrolled.extend(keeping::or_default(
                    keeping::cache(&*records, slot).map(Some),
                )?);
            }
        }
        Ok(Self {
            rounds: ROUNDS,
            may_stop: false,
            additions: Additions::default(),
            is_confirmed: false,
            founded: None,
            enrolled,
            slots,
            room: Some(store.reserve()?),
            store,
            account,
            user,
        })
    }

    pub fn is_first(&self) -> bool {
        self.user.is_none()
    }

    /// The next plan for the same user, once this one has been saved.
    pub(super) fn next(&self) -> Result<Self, Error> {
        let mut next = Self::new(self.store, self.account)?;
        (next.rounds, next.may_stop, next.founded) = (self.rounds, self.may_stop, self.founded);
        Ok(next)
    }

    pub(super) fn summaries(&self) -> impl Iterator<Item = &Summary> + Clone {
        self.enrolled.iter().map(|cache| &cache.summary)
    }

    pub(super) fn free_slot(&self, kind: Kind) -> Result<Slot, Error> {
        let whole: Vec<_> = self.summaries().map(Summary::slot).collect();
        Slot::free(kind, &whole, &self.slots).ok_or(Error::Full(kind))
    }

    pub(super) fn save(
        &mut self,
        enrollment: &Enrollment,
        cache: &Cache,
        date: u64,
    ) -> Result<(), Fault> {
        self.room = None;
        match &self.user {
            Some(user) => keeping::replace(&*user.lock()?, enrollment, cache, date),
            None => (self.store).add(self.account, enrollment, cache, &Codes::default()),
        }
    }
}
