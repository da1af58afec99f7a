//! New recovery codes, which take the place of the old only once their owner has them.

use rand::CryptoRng;
use zeroize::Zeroizing;

use crate::keeping;
use crate::records::codes::Codes;
use crate::records::history::Happening;
use crate::store::{Fault, User};

/// `hand_over` shows the codes, and fails unless it is sure that they have arrived. The owner is
/// told of the change at later logins, except for the codes that come with a first enrollment.
pub fn issue<E: From<Fault>>(
    user: &dyn User,
    rng: &mut impl CryptoRng,
    noted_at: Option<u64>,
    hand_over: impl FnOnce(Zeroizing<Vec<String>>) -> Result<(), E>,
) -> Result<(), E> {
    let (codes, shown) = Codes::issue(rng);
    hand_over(shown)?;
    let records = user.lock()?;
    if let Some(date) = noted_at {
        keeping::note(&*records, Happening::NewCodes, date)?;
    }
    Ok(records.set_codes(&codes)?)
}
