//! New recovery codes, which take the place of the old only once their owner has them.

use rand::CryptoRng;
use zeroize::Zeroizing;

use crate::keeping;
use crate::records::codes::Codes;
use crate::records::history::Happening;
use crate::store::{Fault, Records, User};

/// `hand_over` shows the codes, and fails unless it is sure that they have arrived. The owner is
/// told of the change at later logins, except for the codes that come with a first enrollment.
pub fn issue<E: From<Fault>>(
    user: &dyn User,
    rng: &mut impl CryptoRng,
    noted_at: Option<u64>,
    hand_over: impl FnOnce(Zeroizing<Vec<String>>) -> Result<(), E>,
) -> Result<(), E> {
    let (mut codes, shown) = Codes::issue(rng);
    let has_none = |records: &dyn Records| records.codes().is_ok_and(|old| !old.were_issued());
    let is_first = has_none(&*user.lock()?);
    hand_over(shown)?;
    let records = user.lock()?;
    // First codes take no proof but a match, so they must never replace any.
    if is_first && !has_none(&*records) {
        let text = "other recovery codes were made meanwhile".to_owned();
        return Err(keeping::damaged(text).into());
    }
    if let Some(date) = noted_at {
        keeping::note(&*records, Happening::NewCodes, date)?;
    }
    codes.retire(&keeping::or_default(records.codes())?.sheets());
    Ok(records.set_codes(&codes)?)
}
