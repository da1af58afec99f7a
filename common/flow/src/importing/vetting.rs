//! What a machine that enforces the task may take of another machine's trial period.
//!
//! Whoever had the password could teach there, and must gain nothing here. Dates decide nothing,
//! since the other machine's clock may be wrong.

use crate::enroll::Error;
use crate::records::enrollment::{Enrollment, Sealable};
use crate::records::learning::SHORT;

/// Takes out the sittings that rest on the password, unless this machine has them already.
pub(super) fn vet(theirs: &mut Enrollment, own: &[Enrollment]) -> Result<(), Error> {
    let Sealable::Open(journal) = &mut theirs.journal else {
        return Ok(());
    };
    let same = own
        .iter()
        .find(|own| (own.device, own.enrolled) == (theirs.device, theirs.enrolled));
    let is_known = |sitting: &_| same.is_some_and(|same| same.sittings().contains(sitting));
    let dropped = journal.retain(|sitting| !sitting.rests_on_password() || is_known(sitting));
    match same {
        Some(same) => theirs.learning = same.learning.clone(),
        None if theirs.learning.is_some() || (dropped > 0 && journal.rounds().len() <= SHORT) => {
            return Err(Error::RestsOnTrial);
        }
        None => {}
    }
    Ok(())
}
