//! Movements that were made in one go after the enrollment, and are known to be the owner's.

use serde::{Deserialize, Serialize};

use crate::device::Speed;
use crate::movement::Movement;

#[derive(Clone, Debug, PartialEq)]
pub struct Sitting {
    /// Seconds since 1970, or 0 if unknown.
    pub date: u64,
    /// The name of the pointer. `None` if unknown.
    pub device: Option<String>,
    /// The pointer speed in use. `None` if unknown, which stands for the enrollment's.
    pub speed: Option<Speed>,
    pub voucher: Voucher,
    pub movements: Vec<Movement>,
}

/// Why a sitting is taken for the owner's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Voucher {
    /// Its movements matched, as a lucky stranger's might.
    Match,
    /// The person gave a recovery code.
    Code,
    /// Root asked for it.
    Root,
    /// It was made in a trial period, while the password alone opened every door.
    Password,
    /// It matched in a trial period, with a template that the password alone had taught.
    #[serde(rename = "trial-match")]
    TrialMatch,
}

impl Sitting {
    /// One of which only the movements are known, as in a recording.
    pub fn undated(voucher: Voucher, movements: Vec<Movement>) -> Self {
        Self {
            date: 0,
            device: None,
            speed: None,
            voucher,
            movements,
        }
    }

    /// Whether something other than its movements vouched for it. Only then may it teach a way of
    /// working that the template does not know.
    pub fn is_taught(&self) -> bool {
        !matches!(self.voucher, Voucher::Match | Voucher::TrialMatch)
    }

    /// Whether whoever had the password could have made it. It must open no door that was
    /// enforcing the task at the time.
    pub fn rests_on_password(&self) -> bool {
        matches!(self.voucher, Voucher::Password | Voucher::TrialMatch)
    }
}
