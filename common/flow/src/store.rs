//! What the flow needs from the place where users' records are kept.

use std::any::Any;

use crate::records::codes::Codes;
use crate::records::enrollment::{Cache, Enrollment, Summary};
use crate::records::history::History;
use crate::records::seen::Seen;
use crate::records::slot::Slot;
use crate::records::tries::Tries;

pub trait Store {
    /// No fault is ever given as [`Found::Nobody`].
    fn find(&self, account: Account<'_>) -> Result<Found<'_>, Fault>;

    /// A first enrollment. It never replaces one, so a password alone cannot.
    fn add(
        &self,
        account: Account<'_>,
        first: &Enrollment,
        cache: &Cache,
        codes: &Codes,
    ) -> Result<(), Fault>;

    /// Proves that an enrollment can be written, and holds room for it until dropped.
    fn reserve(&self) -> Result<Box<dyn Any>, Fault>;
}

pub trait User {
    /// No other process reads or changes the records until they are dropped.
    fn lock(&self) -> Result<Box<dyn Records + '_>, Fault>;
}

/// A change is on disk when its call returns. After a fault, the record is wholly old or wholly new.
pub trait Records {
    /// Fails where a try could not be counted, or a code not spent.
    fn check_writable(&self) -> Result<(), Fault>;

    fn tries(&self) -> Result<Tries, Fault>;
    fn set_tries(&self, tries: &Tries) -> Result<(), Fault>;

    fn codes(&self) -> Result<Codes, Fault>;
    fn set_codes(&self, codes: &Codes) -> Result<(), Fault>;

    fn seen(&self) -> Result<Seen, Fault>;
    fn set_seen(&self, seen: &Seen) -> Result<(), Fault>;

    fn history(&self) -> Result<History, Fault>;
    fn set_history(&self, history: &History) -> Result<(), Fault>;

    fn slots(&self) -> Result<Vec<Slot>, Fault>;

    fn enrollment(&self, slot: Slot) -> Result<Enrollment, Fault>;
    fn set_enrollment(&self, enrollment: &Enrollment) -> Result<(), Fault>;
    /// Removes the slot's cache too.
    fn remove_enrollment(&self, slot: Slot) -> Result<(), Fault>;

    /// `None` if there is none that this release can use, for whichever reason.
    fn cache(&self, slot: Slot) -> Option<Cache>;
    /// The cache's summary, without the work of loading the rest.
    fn summary(&self, slot: Slot) -> Option<Summary>;
    /// After a fault there is no cache, rather than one of an earlier enrollment.
    fn set_cache(&self, cache: &Cache) -> Result<(), Fault>;
}

/// An enrollment belongs to both name and uid, since either can pass to someone else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Account<'a> {
    pub name: &'a str,
    pub uid: u32,
}

pub enum Found<'a> {
    Nobody,
    Enrolled(Box<dyn User + 'a>),
    /// Only the uid fits. That uid owns the same files, so the codes still count.
    Renamed(Box<dyn User + 'a>, Misfit),
    /// Only the name fits, and nothing that is stored speaks for this account.
    Namesake(Box<dyn User + 'a>, Misfit),
}

/// Each message says what root must do, with the name of the account as it is now.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    #[error(
        "uid {uid} was enrolled under the name {old}, not {name}; root must run `mousedyn rebind {name}` if this is the same person, or `mousedyn remove {old}` if that person has no account any more"
    )]
    Name { name: String, uid: u32, old: String },
    #[error(
        "the name {name} was enrolled for another uid than {uid}; root must run `mousedyn rebind {name}` if this is the same person, rebind that person's account if it has another name now, or else `mousedyn remove {name}`"
    )]
    Uid { name: String, uid: u32 },
}

/// The text names the file and the cure, and never quotes what is stored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct Fault {
    pub cause: Cause,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Missing, or not what it should be.
    Damaged,
    /// Someone other than root could have written it.
    Untrusted,
    /// This process may not open it.
    Denied,
    Disk,
}

impl<'a> Found<'a> {
    /// For what must not reach an enrollment that only half fits. `None` for nobody.
    pub fn fitting(self) -> Result<Option<Box<dyn User + 'a>>, Misfit> {
        match self {
            Self::Nobody => Ok(None),
            Self::Enrolled(user) => Ok(Some(user)),
            Self::Renamed(_, misfit) | Self::Namesake(_, misfit) => Err(misfit),
        }
    }
}
