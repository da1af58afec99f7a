//! What an import did about a user, or left undone.

use mousedyn_model::device::Kind;

use crate::enroll::Error;
use crate::merging::Merged;
use crate::records::slot::Slot;

#[derive(Debug)]
pub enum Change {
    Merged(Kind, Merged),
    /// The file's enrollment is one that root has removed.
    Skipped(Kind),
    LeftOut(Kind, Error),
    Codes {
        left: usize,
    },
    RemovedDevice(Slot),
    /// What only a password had made here has given way to root's enrollment.
    Ousted,
    RemovedUser,
    NotRemoved(Error),
}
